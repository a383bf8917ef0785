import type { AppKind } from '../model/kinds';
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

  /** Makes a call for a click or a key. A failure is shown, and gives undefined. */
  async attempt<Name extends OperationName>(
    tool: Name,
    args: ArgumentsOf<Name>,
  ): Promise<ResultOf<Name> | undefined> {
    try {
      return await this.engine.call(tool, args);
    } catch (error) {
      toasts.fail(messageOf(error));
      return undefined;
    }
  }
}

export const app = new App();
