/**
 * Lets any number of tabs share one database. A Web Lock picks its owner; the others call it over a
 * BroadcastChannel. A call that is open when the owner changes is sent again, and its request id
 * makes it take effect once.
 */
import type { EngineKind } from '../../protocol/messages';
import { Owner, type Instruction } from './owner';
import { INITIAL_STATE, type EngineState } from './state';
import type { Outcome, Request } from '../../shared/calls';

type Message =
  | { type: 'hello' }
  | { type: 'shown' }
  | { type: 'state'; owner: string; state: EngineState }
  | { type: 'call'; request: Request }
  | { type: 'result'; id: string; outcome: Outcome }
  | Instruction;

const NAME = 'memora-engine';
const SILENCE_MS = 10_000;
const NO_ANSWER = {
  error: 'store_busy',
  message:
    'Another Memora tab holds the database and does not answer. Show that tab, or close it, and this one goes on by itself.',
};

/** WebKit suspends a hidden page without any event, and the page then keeps its lock. */
const maySuspend = (): boolean => navigator.vendor.startsWith('Apple') && document.hidden;

export class Tabs {
  readonly #channel = new BroadcastChannel(NAME);
  readonly #waiting = new Map<string, { request: Request; resolve: (outcome: Outcome) => void }>();
  #ownerId: string | undefined;
  #own: { owner: Owner; id: string; state: EngineState; running: Set<string> } | undefined;
  #resign: () => void = () => undefined;
  /** Set while it is hidden, and neither holds the lock nor queues for it. */
  #resting = false;
  #standalone = false;

  constructor(
    private readonly kind: EngineKind,
    private readonly onState: (state: EngineState, ownerChanged: boolean) => void,
  ) {
    this.#channel.onmessage = ({ data }: MessageEvent<Message>) => this.#receive(data);
    this.#post({ type: 'hello' });
    this.#stand();
    // A frozen page would keep the lock and the files, and serve nobody.
    document.addEventListener('freeze', () => this.#resign());
    addEventListener('pagehide', () => this.#resign());
    document.addEventListener('resume', () => this.#stand());
    addEventListener('pageshow', ({ persisted }) => persisted && this.#stand());
    document.addEventListener('visibilitychange', () => this.#followVisibility());
    this.#followVisibility();
    setTimeout(() => {
      if (!this.#ownerId) onState({ ...INITIAL_STATE, phase: 'failed', failure: NO_ANSWER }, false);
    }, SILENCE_MS);
  }

  call(request: Request): Promise<Outcome> {
    return new Promise((resolve) => {
      this.#waiting.set(request.id, { request, resolve });
      if (this.#ownerId) this.#post({ type: 'call', request });
    });
  }

  tell(instruction: Instruction): void {
    this.#post(instruction);
  }

  /** With a bridge, a hidden tab may be the agents' only engine, so it yields only to a shown one. */
  #followVisibility(): void {
    if (maySuspend() && this.#standalone) {
      this.#resign();
      this.#resting = true;
    }
    if (document.hidden) return;
    if (this.#resting) this.#stand();
    this.#channel.postMessage({ type: 'shown' } satisfies Message);
  }

  /** Queues for the lock, and on getting it runs the engine until this tab resigns. */
  #stand(): void {
    this.#resign();
    this.#resting = false;
    const queued = new AbortController();
    this.#resign = () => queued.abort();
    const hold = (): Promise<void> =>
      new Promise((release) => {
        if (queued.signal.aborted) return release();
        const id = crypto.randomUUID();
        const owner = new Owner(
          this.kind,
          (change) => this.#own?.id === id && this.#publish(change),
          () => this.#own?.id === id && this.#stand(),
        );
        this.#own = { owner, id, state: INITIAL_STATE, running: new Set() };
        this.#publish({});
        this.#resign = () => {
          if (this.#own?.id === id) this.#own = undefined;
          owner.stop();
          release();
        };
      });
    navigator.locks.request(NAME, { signal: queued.signal }, hold).catch(() => undefined);
  }

  #publish(change: Partial<EngineState>): void {
    const own = this.#own;
    if (!own) return;
    own.state = { ...own.state, ...change };
    this.#post({ type: 'state', owner: own.id, state: own.state });
  }

  /** A channel does not deliver to its sender, so this does. */
  #post(message: Message): void {
    if (
      !this.#own ||
      message.type === 'state' ||
      (message.type === 'result' && !this.#waiting.has(message.id))
    ) {
      this.#channel.postMessage(message);
    }
    this.#receive(message);
  }

  #receive(message: Message): void {
    switch (message.type) {
      case 'hello':
        return this.#publish({});
      case 'shown':
        if (maySuspend() && !this.#resting) this.#stand();
        return;
      case 'state': {
        this.#standalone ||= message.state.standalone;
        const ownerChanged = message.owner !== this.#ownerId;
        this.#ownerId = message.owner;
        this.onState(message.state, ownerChanged);
        if (ownerChanged)
          for (const { request } of this.#waiting.values()) this.#post({ type: 'call', request });
        return;
      }
      case 'call':
        return void this.#run(message.request);
      case 'result':
        this.#waiting.get(message.id)?.resolve(message.outcome);
        return void this.#waiting.delete(message.id);
      case 'configure':
      case 'model':
        return void this.#own?.owner.follow(message);
    }
  }

  async #run(request: Request): Promise<void> {
    const own = this.#own;
    if (!own || own.running.has(request.id)) return;
    own.running.add(request.id);
    const outcome = await own.owner.call(request);
    own.running.delete(request.id);
    this.#post({ type: 'result', id: request.id, outcome });
  }
}
