import { proxy, wrap, type Remote } from 'comlink';
import { get, set } from 'idb-keyval';
import type { Failure } from '../../shared/errors';
import type { ModelAction } from '../models/browser-models';
import { DEFAULT_EMBEDDER } from '../../shared/catalog';
import type { EngineKind, FromEngine, Settings, ToEngine } from '../../protocol/messages';
import { areFilesGone, deleteFiles } from './database-files';
import type { EngineApi } from './engine.worker';
import { isStaticHost } from './hosting';
import { HubLink } from './hub-link';
import { storedToken } from './pairing';
import type { EngineState, WorkerState } from './state';
import type { Outcome, Request } from '../../shared/calls';

/** What any tab can ask of the owner, beside calls. */
export type Instruction =
  | { type: 'configure'; settings: Partial<Settings> }
  | { type: 'model'; action: ModelAction; id: string };

const SETTINGS_KEY = 'settings';
/** Kept apart from the database, since it is asked for when that cannot be read. */
const UNSENT_KEY = 'unsent';
const REFILL = JSON.stringify({ type: 'refill' } satisfies ToEngine);

const HOLDS_UNSENT: Failure = {
  error: 'damaged_store',
  message:
    'This browser’s copy of the database is damaged, and it holds changes that never reached the journal. ' +
    'To go on without them, clear the site’s data and run `memora open`.',
};

/** Longer than any transaction. A worker that is silent for this long is taken for dead. */
const HUNG_MS = 60_000;

/** What the one tab that holds the database runs: the engine worker, and its link to the hub. */
export class Owner {
  readonly #worker = new Worker(new URL('./engine.worker.ts', import.meta.url), { type: 'module' });
  readonly #api: Remote<EngineApi> = wrap<EngineApi>(this.#worker);
  readonly #opened: Promise<Failure | null>;
  #link: HubLink | undefined;
  #askedAt: number | undefined;
  #settings = '';
  #stopped = false;
  #standalone = false;
  #hasUnsent: boolean | undefined;
  #looking: Promise<boolean> | undefined;

  constructor(
    private readonly kind: EngineKind,
    private readonly report: (change: Partial<EngineState>) => void,
    /** Ends this owner, and has a new one open the database. */
    private readonly startAfresh: () => void,
  ) {
    this.#opened = this.#open();
  }

  async call(request: Request): Promise<Outcome> {
    const failure = await this.#opened;
    if (failure) return { failure };
    const [outcome, isCleared] = await Promise.all([
      this.#api.call(request),
      this.#reopenIfCleared(),
    ]);
    // The next owner is sent the call again.
    if (isCleared || ('failure' in outcome && (await this.#reopenIfCleared())))
      return new Promise(() => undefined);
    return outcome;
  }

  async follow(instruction: Instruction): Promise<void> {
    if (await this.#opened) return;
    if (instruction.type === 'model') return this.#api.model(instruction.action, instruction.id);
    if (!this.#standalone) return this.send(instruction);
    const settings = { ...(await storedSettings()), ...instruction.settings };
    await set(SETTINGS_KEY, settings);
    await this.#api.configure(settings);
  }

  send(message: FromEngine): void {
    this.#link?.send(JSON.stringify(message));
  }

  stop(): void {
    this.#stopped = true;
    this.#link?.close();
    this.#worker.terminate();
  }

  async #open(): Promise<Failure | null> {
    const { kind } = this;
    const settings = await storedSettings();
    const standalone = (this.#standalone = isStaticHost() && !(await storedToken()));
    const crashed = new Promise<Failure>((resolve) => {
      this.#worker.onerror = () =>
        resolve({
          error: 'engine_failed',
          message: 'The engine could not be loaded. Run `memora open`.',
        });
    });
    const toHub = proxy((json: string) => this.#link?.send(json));
    const onState = proxy((state: WorkerState) => this.#takeState(state));
    const onLeft = proxy((rejection: Failure) => {
      this.report({ rejection, role: 'alone' });
      void this.#reopenIfCleared();
    });
    const options = { kind, build: __BUILD_ID__, settings, standalone };
    const failure =
      (await missingStorage()) ??
      (await Promise.race([this.#api.open(options, toHub, onState, onLeft), crashed]));
    if (this.#stopped) return failure;
    if (failure) this.report({ phase: 'failed', failure });
    // The hub has no other way to learn why its headless browser does not serve. A damaged tab needs its word.
    if (standalone || (failure && kind === 'tab' && failure.error !== 'damaged_store'))
      return failure;

    this.#link = new HubLink({
      connected: (bearer) => {
        this.report({ link: 'connected' });
        if (failure) this.send({ type: 'broken', kind, failure });
        else void this.#api.connect(bearer);
      },
      message: (json) => {
        void (json === REFILL ? this.#refill() : (failure ?? this.#api.receive(json)));
        if (kind === 'tab') void this.#reopenIfCleared();
      },
      lost: (link) => {
        this.report({ link });
        if (!failure) void this.#api.disconnect(link === 'down');
      },
      healthy: () => this.#isHealthy(),
    });
    return failure;
  }

  /** Open files can outlive the clearing of the site's data, and then take writes that nothing keeps. */
  async #reopenIfCleared(): Promise<boolean> {
    if (await this.#opened) return false;
    this.#looking ??= areFilesGone().finally(() => (this.#looking = undefined));
    const isCleared = await this.#looking;
    if (isCleared && !this.#stopped) this.startAfresh();
    return isCleared;
  }

  /** The hub has found its journal whole, which says nothing of what never got there. */
  async #refill(): Promise<void> {
    if (await get<boolean>(UNSENT_KEY).catch(() => false))
      return this.report({ phase: 'failed', failure: HOLDS_UNSENT, rejection: null });
    if (this.#stopped) return;
    this.stop();
    await deleteFiles().finally(this.startAfresh);
  }

  #takeState(state: WorkerState): void {
    this.report({ ...state, phase: 'ready' });
    const hasUnsent = state.unsent > 0 && state.role !== 'serving';
    if (hasUnsent !== this.#hasUnsent) set(UNSENT_KEY, hasUnsent).catch(() => undefined);
    this.#hasUnsent = hasUnsent;
    const settings = JSON.stringify(state.hub?.settings);
    if (state.hub && settings !== this.#settings) void set(SETTINGS_KEY, state.hub.settings);
    this.#settings = settings;
  }

  #isHealthy(): boolean {
    if (this.#askedAt === undefined) {
      this.#askedAt = Date.now();
      void this.#api.ping().then(() => (this.#askedAt = undefined));
    }
    return Date.now() - this.#askedAt < HUNG_MS;
  }
}

async function storedSettings(): Promise<Settings> {
  return (
    (await get<Settings>(SETTINGS_KEY).catch(() => undefined)) ?? { embedder: DEFAULT_EMBEDDER }
  );
}

async function missingStorage(): Promise<Failure | null> {
  try {
    await navigator.storage.getDirectory();
    return null;
  } catch {
    return {
      error: 'no_storage',
      message:
        'This window has no file storage (OPFS), as in private browsing and in some browsers. ' +
        'Open Memora in a normal window, or in another browser. Your memories are safe, and agents are served without this tab.',
    };
  }
}
