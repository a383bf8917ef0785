import { messageOf } from '../../shared/errors';
import type { ArgumentsOf, OperationName, ResultOf } from '../../api';
import type { ModelAction } from '../models/browser-models';
import type { EngineKind, Settings } from '../../protocol/messages';
import { isStaticHost } from './hosting';
import { redeemPairingLink, storedToken } from './pairing';
import { INITIAL_STATE, type EngineState } from './state';
import { Tabs } from './tabs';
import { APP, resultOf, type WithRefs } from '../../shared/calls';

const UNPAIRED = {
  error: 'unpaired',
  message: 'This browser is not paired yet. Run `memora open` in a terminal.',
};

/** The engine as a page sees it, whichever tab runs it. */
export class EngineClient {
  /** Called with the request id of each write, before its call returns. */
  onWrite: (request: string) => void = () => undefined;

  #state = INITIAL_STATE;
  #changes = 0;
  readonly #tabs: Promise<Tabs>;

  /** `changes` grows whenever the memories may have changed. */
  constructor(
    kind: EngineKind,
    private readonly onState: (state: EngineState, changes: number) => void,
  ) {
    this.#tabs = new Promise((resolve) => {
      let started = false;
      const start = async (): Promise<void> => {
        const failure = await redeemPairingLink();
        if (started) return;
        if (!(await storedToken()) && !isStaticHost())
          return this.#take({ ...INITIAL_STATE, phase: 'unpaired', failure: failure ?? UNPAIRED });
        started = true;
        resolve(new Tabs(kind, (state, ownerChanged) => this.#take(state, ownerChanged)));
      };
      const tryToStart = (): void =>
        void start().catch((error: unknown) => {
          const message = `This window cannot store anything (${messageOf(error)}). Open Memora in a normal window, with site data allowed.`;
          this.#take({
            ...INITIAL_STATE,
            phase: 'failed',
            failure: { error: 'no_storage', message },
          });
        });
      tryToStart();
      // A pairing link that is opened in a tab which shows the app already loads nothing anew.
      addEventListener('hashchange', tryToStart);
    });
  }

  /** Throws a `MemoraError` if the call fails. */
  async call<Name extends OperationName>(
    tool: Name,
    args: ArgumentsOf<Name> | WithRefs<ArgumentsOf<Name>>,
  ): Promise<ResultOf<Name>> {
    const outcome = await (
      await this.#tabs
    ).call({
      id: crypto.randomUUID(),
      tool,
      // As over the wire. It also unwraps the proxies of reactive state, which cannot be posted.
      args: JSON.parse(JSON.stringify(args)),
      project: '*',
      ...APP,
    });
    if ('result' in outcome && outcome.wrote) this.onWrite(outcome.wrote);
    return resultOf<ResultOf<Name>>(outcome);
  }

  /** Where there is a hub, the settings are its own, so it must be connected. */
  async configure(settings: Partial<Settings>): Promise<void> {
    (await this.#tabs).tell({ type: 'configure', settings });
  }

  /** Gets or removes this browser's copy of a model. */
  async model(action: ModelAction, id: string): Promise<void> {
    (await this.#tabs).tell({ type: 'model', action, id });
  }

  #take(state: EngineState, ownerChanged = false): void {
    if (ownerChanged || state.generation !== this.#state.generation) this.#changes += 1;
    this.#state = state;
    this.onState(state, this.#changes);
  }
}
