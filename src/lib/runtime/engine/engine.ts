import { toFailure, type Failure } from '../../shared/errors';
import { embedderOf } from '../../shared/catalog';
import { Memora } from '../../api/memora';
import { roughlyPending } from '../../features/statistics/stats';
import scanKernel from '../../store/indexes/scan.wat';
import { explainStorageError } from '../../store/errors';
import { BrowserModels, type ModelAction } from '../models/browser-models';
import { startWorkerEarly } from '../models/hosted-model';
import { randomSecret } from '../../protocol/handshake';
import type {
  EngineKind,
  FromEngine,
  HubStatus,
  Settings,
  ToEngine,
} from '../../protocol/messages';
import { DeviceSync } from '../sync/device-sync';
import { HubSync } from '../sync/hub-sync';
import { IdleWork } from './idle-work';
import { openDatabase } from './open-database';
import { Replica } from './replica';
import type { WorkerState } from './state';
import type { Outcome, Request } from '../../shared/calls';

export interface EngineOptions {
  kind: EngineKind;
  build: string;
  settings: Settings;
  /** A device without a bridge. */
  standalone: boolean;
}

export interface EngineEvents {
  toHub(json: string): void;
  state(state: WorkerState): void;
  /** It has stopped serving. With a damaged database, there may be no state to report. */
  left(failure: Failure): void;
}

const REPORT_MS = 50;
const FIRST_SCREEN_MS = 500;
const REJOIN_MS = 60_000;

/** The core, its models and its replica, wired together inside the engine worker. */
export class Engine {
  readonly #replica: Replica;
  readonly #idleWork: IdleWork;
  #hub: HubStatus | null = null;
  #rejoinTimer: ReturnType<typeof setTimeout> | undefined;
  #reportIsDue = false;

  private constructor(
    private readonly memora: Memora,
    private readonly models: BrowserModels,
    private readonly options: EngineOptions,
    private readonly events: EngineEvents,
  ) {
    this.#replica = new Replica(memora, { kind: options.kind, build: options.build }, (failure) =>
      this.#left(failure),
    );
    this.#idleWork = new IdleWork(memora, () => !this.#hub?.problem);
    if (options.standalone) {
      // No hub hands out the duty, and no other engine could have it.
      memora.duty = {};
      models.fetchDirectly();
      this.configure(options.settings);
    }
    memora.store.sync = options.standalone
      ? new DeviceSync(memora, () => this.#changed())
      : (this.#replica.sync = new HubSync(memora, options.kind, () => this.#changed()));
    memora.store.log.onCommit(() => this.#changed());
    void this.#rebuild();
    this.#changed();
  }

  static async open(options: EngineOptions, events: EngineEvents): Promise<Engine> {
    if (options.kind === 'headless') startWorkerEarly();
    const opened: { engine?: Engine } = {};
    const models = new BrowserModels(embedderOf(options.settings), options.kind === 'tab', {
      want: (model, verify) =>
        events.toHub(JSON.stringify({ type: 'want', model, verify } satisfies FromEngine)),
      changed: () => opened.engine && opened.engine.#changed(),
    });
    const memora = new Memora({
      ...(await openDatabase()),
      now: Date.now,
      randomId: () => randomSecret().slice(0, 20),
      models,
      scanKernel: await WebAssembly.compile(scanKernel),
    });
    return (opened.engine = new Engine(memora, models, options, events));
  }

  async call(request: Request): Promise<Outcome> {
    const outcome = await this.memora.call(request);
    const isDamaged = 'failure' in outcome && outcome.failure.error === 'damaged_store';
    if (isDamaged && !this.options.standalone) this.#replica.giveUp(outcome.failure);
    return outcome;
  }

  /** For a device without a bridge. Otherwise the settings come with the hub's status. */
  configure(settings: Settings): void {
    this.models.chosenEmbedder = embedderOf(settings);
    void this.models.embedder(this.models.chosenEmbedder);
    this.#changed();
  }

  async model(action: ModelAction, id: string): Promise<void> {
    await this.models[action](id);
    this.#changed();
  }

  connect(bearer: string): void {
    this.models.connect(bearer);
    this.#join();
  }

  /** `isDown` is false if a hub is there, but does not know this browser. */
  disconnect(isDown: boolean): void {
    clearTimeout(this.#rejoinTimer);
    this.#hub = null;
    this.models.disconnect();
    this.#replica.disconnect();
    this.#replica.sync?.goAlone(isDown && !this.#replica.rejection);
    this.#changed();
  }

  receive(json: string): void {
    const message = JSON.parse(json) as ToEngine;
    try {
      if (message.type === 'status') this.#takeStatus(message.status);
      else this.#replica.receive(message);
      if (message.type === 'serve') this.#warm();
    } catch (error) {
      this.#replica.giveUp(storeFailure(error));
    }
    this.#changed();
  }

  /** Reads what the first search would have to. A tab's first screen goes before that. */
  #warm(): void {
    const { embeddings, keywords } = this.memora.store;
    if (this.options.kind !== 'tab') return embeddings.warm();
    setTimeout(() => {
      try {
        embeddings.warm();
        keywords.vocabulary();
      } catch (error) {
        this.#replica.giveUp(storeFailure(error));
      }
    }, FIRST_SCREEN_MS);
  }

  #join(): void {
    try {
      this.#replica.connect((message) => this.events.toHub(JSON.stringify(message)));
    } catch (error) {
      return this.#replica.giveUp(storeFailure(error));
    }
    void this.#rebuild();
    this.#changed();
  }

  /** Brings the derived tables up to date after an upgrade. One that failed goes on at the next join. */
  async #rebuild(): Promise<void> {
    const { rebuild } = this.memora.store.log;
    if (rebuild.percent === null) return;
    try {
      await rebuild.finish();
      this.#replica.offerService();
    } catch (error) {
      this.#replica.giveUp(storeFailure(error));
    }
    this.#changed();
  }

  /** The cause, such as a full disk or a damaged journal, may be mended while the tab stays open. */
  #left(failure: Failure): void {
    this.events.left(failure);
    clearTimeout(this.#rejoinTimer);
    if (!this.options.standalone) this.#rejoinTimer = setTimeout(() => this.#join(), REJOIN_MS);
    this.#changed();
  }

  #takeStatus(status: HubStatus): void {
    const { models } = this;
    this.#hub = status;
    models.chosenEmbedder = embedderOf(status.settings);
    models.setDownloads(status.models);
    const resident = this.options.kind === 'tab' || status.engine?.kind !== 'tab';
    models.setResident(resident);
    // Loading takes a second, which is better spent while the replica catches up.
    const { active } = this.memora.store.embeddings;
    if (resident && status.models[active]?.state === 'ready') void models.embedder(active);
  }

  /** Reports and starts background work, once for a burst of changes. */
  #changed(): void {
    if (this.#reportIsDue) return;
    this.#reportIsDue = true;
    setTimeout(() => {
      this.#reportIsDue = false;
      const { role } = this.#replica;
      // On standby, the serving engine's vectors arrive by themselves.
      const works = role === 'serving' || role === 'alone';
      if (works && this.memora.store.log.rebuild.percent === null) {
        this.memora.catchUp(() => this.#changed()).catch((error: unknown) => console.warn(error));
        this.#idleWork.start();
      }
      try {
        if (this.options.kind === 'tab') this.events.state(this.#state());
      } catch (error) {
        if (!this.#replica.rejection) this.#replica.giveUp(storeFailure(error));
      }
    }, REPORT_MS);
  }

  #state(): WorkerState {
    const { store } = this.memora;
    return {
      role: this.#replica.role,
      rejection: this.#replica.rejection,
      filled: this.options.standalone || store.log.hasJoined,
      rebuilding: store.log.rebuild.percent,
      standalone: this.options.standalone,
      embedder: this.models.chosenEmbedder,
      generation: store.log.generation,
      models: this.models.status(),
      pending: roughlyPending(store),
      unsent: store.log.unjournalled,
      hub: this.#hub,
      sync: store.sync?.status ?? null,
    };
  }
}

/** Names the cause when the database cannot be opened or written. */
export function storeFailure(error: unknown): Failure {
  return toFailure(explainStorageError(error));
}
