import { proxy, wrap, type Remote } from 'comlink';
import { get, set } from 'idb-keyval';
import { messageOf, type Failure } from '../../shared/errors';
import type { ModelAction } from '../models/browser-models';
import { DEFAULT_EMBEDDER } from '../../shared/catalog';
import type { EngineKind, FromEngine, Settings } from '../../protocol/messages';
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

  constructor(
    private readonly kind: EngineKind,
    private readonly report: (change: Partial<EngineState>) => void,
  ) {
    this.#opened = this.#open();
  }

  async call(request: Request): Promise<Outcome> {
    const failure = await this.#opened;
    return failure ? { failure } : this.#api.call(request);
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
    const failure =
      (await missingStorage()) ??
      (await Promise.race([
        this.#api.open({ kind, build: __BUILD_ID__, settings, standalone }, toHub, onState),
        crashed,
      ]));
    if (this.#stopped) return failure;
    if (failure) this.report({ phase: 'failed', failure });
    // The hub has no other way to learn why its headless browser does not serve.
    if (standalone || (failure && kind === 'tab')) return failure;

    this.#link = new HubLink({
      connected: (bearer) => {
        this.report({ link: 'connected' });
        if (failure) this.send({ type: 'broken', kind, failure });
        else void this.#api.connect(bearer);
      },
      message: (json) => void (failure ?? this.#api.receive(json)),
      lost: (link) => {
        this.report({ link });
        if (!failure) void this.#api.disconnect();
      },
      healthy: () => this.#isHealthy(),
    });
    return failure;
  }

  #takeState(state: WorkerState): void {
    this.report({ ...state, phase: 'ready' });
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
  return (await get<Settings>(SETTINGS_KEY)) ?? { embedder: DEFAULT_EMBEDDER };
}

async function missingStorage(): Promise<Failure | null> {
  try {
    await navigator.storage.getDirectory();
    return null;
  } catch (error) {
    return {
      error: 'no_storage',
      message:
        `This window has no file storage (OPFS), as is usual in private browsing: ${messageOf(error)}. ` +
        'Open Memora in a normal window. Your memories are safe, and agents are served without this tab.',
    };
  }
}
