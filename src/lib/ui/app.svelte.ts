import type { AppKind } from '../model/kinds';
import type { WithRefs } from '../shared/calls';
import { messageOf } from '../shared/errors';
import type { ArgumentsOf, OperationName, ResultOf } from '../api';
import { EngineClient } from '../runtime/engine/client';
import { INITIAL_STATE, type EngineState } from '../runtime/engine/state';
import { toasts } from './toasts.svelte';

/** Whether a search would now find things by meaning that it could not before. */
const isEmbedded = ({ pending, models }: EngineState): boolean =>
  pending === 0 && models.some(({ role, state }) => role === 'embedder' && state === 'ready');

/** The engine as reactive state, and the little that all views share. */
class App {
  state = $state.raw(INITIAL_STATE);
  /** Grows whenever a read may have another answer. */
  revision = $state(0);
  overview = $state.raw<ResultOf<'app_overview'>>();
  /** What the dialog for a new memory starts with, while it is open. */
  composing = $state<Extract<AppKind, 'note' | 'todo' | 'issue'>>();
  overlay = $state<'palette' | 'shortcuts'>();

  #changes = 0;
  readonly engine = new EngineClient('tab', (state, changes) => {
    if (changes !== this.#changes || isEmbedded(state) !== isEmbedded(this.state)) this.revision++;
    this.#changes = changes;
    this.state = state;
  });

  /** Until then the store would only look empty. */
  readonly usable = $derived(
    this.state.phase === 'ready' && this.state.filled && this.state.rebuilding === null,
  );

  readonly #attempts = new Map<string, Promise<unknown>>();

  constructor() {
    this.engine.onWrite = (request) => (toasts.lastWrite = request);
  }

  /**
   * Makes a call for a click or a key. A failure is shown, and gives undefined. The same call is not
   * made again while it runs. Name a memory as `refTo(card)`, since its number may change.
   */
  attempt<Name extends OperationName>(
    tool: Name,
    args: ArgumentsOf<Name> | WithRefs<ArgumentsOf<Name>>,
  ): Promise<ResultOf<Name> | undefined> {
    const key = JSON.stringify([tool, args]);
    const running =
      this.#attempts.get(key) ??
      this.engine
        .call(tool, args)
        .catch((error: unknown) => toasts.fail(messageOf(error)))
        .finally(() => this.#attempts.delete(key));
    this.#attempts.set(key, running);
    return running as Promise<ResultOf<Name> | undefined>;
  }

  /** Takes back what the toast reports, unless that would undo across a later change. */
  async undo(): Promise<void> {
    const { undo, write } = toasts.current ?? {};
    if (!undo) return;
    toasts.dismiss();
    const since = write
      ? await this.attempt('app_overtaken', { request: write })
      : { by: undefined };
    if (since?.by) toasts.fail(whyNoUndo(since.by));
    else if (since) await undo();
  }
}

export function whyNoUndo({ id }: { id?: number }): string {
  return `${id ? `#${id}` : 'The project'} has changed since, so this can no longer be undone here.`;
}

export const app = new App();
