import { batchSize, inChunks, type Batch } from '../../src/lib/shared/batch';
import { toFailure, type Failure } from '../../src/lib/shared/errors';
import { embedderOf, JUDGE } from '../../src/lib/shared/catalog';
import type {
  Build,
  EngineKind,
  HubStatus,
  Settings,
  ToClient,
  ToEngine,
} from '../../src/lib/protocol/messages';
import { deleteProfile } from '../browser/headless';
import type { Config } from '../config';
import { ENTRY, readBuild } from '../installation';
import { remainsIn } from '../journal/remains';
import { NODE } from '../node-path';
import { SyncDesk } from '../sync/desk';
import { Checks } from './checks';
import { Dispatcher, type EnginePeer } from './dispatcher';
import { Downloads } from './downloads';
import type { Gate } from './gate';
import { Host } from './host';
import { Ledger } from './ledger';
import { log } from './log';
import { Mender } from './mender';
import { changeSettings, readSettings } from './settings';
import { Suggestions } from './suggestions';
import type { Request } from '../../src/lib/shared/calls';

export interface Client {
  agent: HubStatus['agents'][number] | undefined;
  /** Whether it keeps the hub up. Asking for the status does not. */
  active: boolean;
}

/** Wires the hub's parts together. It holds no memory logic: it only orders, keeps and passes on. */
export class Hub {
  readonly clients = new Set<Client>();
  readonly checks: Checks;
  readonly dispatcher: Dispatcher;
  readonly downloads: Downloads;
  readonly host: Host;
  readonly suggestions: Suggestions;
  readonly sync: SyncDesk;

  #ledger: Ledger | undefined;
  #settings: Settings;
  #mender: Mender | undefined;
  #idleTimer: NodeJS.Timeout | undefined;
  #stopping = false;

  constructor(
    private readonly config: Config,
    readonly build: Build,
    readonly gate: Gate,
    private readonly onStopped: () => void,
  ) {
    this.#settings = readSettings(config.home);
    this.checks = new Checks(config.home);
    this.suggestions = new Suggestions(config.home, () => this.changed());
    this.sync = new SyncDesk(config.home, this);
    this.downloads = new Downloads(config.models, () => this.changed());
    this.dispatcher = new Dispatcher({
      newEpoch: () => this.ledger().newEpoch(),
      needEngine: () => this.host.ensure(),
      headlessHung: () => this.host.kill(),
      changed: () => this.changed(),
    });
    this.host = new Host(config, gate, {
      ended: () => {
        this.#mender?.headlessEnded();
        this.dispatcher.elect();
        this.changed();
      },
      gaveUp: (failure) => this.engineFailed('headless', failure),
      profileIsSpare: () => this.#ledger?.isWhole() ?? false,
      copyProfile: () => this.mender().copyProfile(),
      profileFails: () => this.#mender?.restartHeadless({ error: 'damaged_store' }) ?? false,
    });
    void this.host.settled.then(() => this.#problem());
    this.touch();
  }

  get stopping(): boolean {
    return this.#stopping;
  }

  /** Undefined while the journal cannot be opened. */
  get openMender(): Mender | undefined {
    return this.#mender;
  }

  /** Opens the journal, or throws why it cannot be. The next call tries again. */
  ledger(): Ledger {
    if (this.#ledger) return this.#ledger;
    const { home } = this.config;
    this.#ledger = new Ledger(home, (done) =>
      this.host.wipe(() => {
        try {
          deleteProfile(home);
        } catch (error) {
          log('the profile was not deleted', error);
          return done(error);
        }
        done();
      }),
    );
    this.#mender = new Mender(home, this, this.#ledger);
    this.#mender.start();
    return this.#ledger;
  }

  /** Throws as `ledger` does. */
  mender(): Mender {
    this.ledger();
    return this.#mender!;
  }

  /** Passes on what the journal has taken. */
  spread(stored: Batch[], from?: EnginePeer): void {
    for (const batches of inChunks(stored, batchSize)) {
      for (const engine of this.dispatcher.engines)
        if (engine !== from) engine.send({ type: 'batches', batches });
    }
  }

  submit(request: Request, reply: (message: ToClient) => void): void {
    const failure = !this.#ledger && this.#problem();
    if (failure && !this.#ledger)
      return reply({ type: 'result', id: request.id, outcome: { failure } });
    if (this.stopIfJournalIsGone()) return;
    this.wantModels();
    this.dispatcher.submit(this.suggestions.offerTo(request), reply);
  }

  /** An engine cannot serve. If it was the last hope, the waiting calls learn why. */
  engineFailed(kind: EngineKind, failure: Failure): void {
    log(`a ${kind} engine cannot serve: ${failure.error}`);
    if (kind === 'tab') return;
    if (failure.error === 'build_mismatch' && readBuild().id !== this.build.id)
      return this.stop('the build has changed');
    this.#mender?.headlessFailed(failure);
    if (!this.dispatcher.hasTab) this.dispatcher.failAll(failure);
    this.host.kill();
    this.dispatcher.elect();
  }

  wantModels(): void {
    this.downloads.want(embedderOf(this.#settings));
    this.downloads.want(JUDGE);
  }

  configure(change: Partial<Settings>): Settings {
    this.#settings = changeSettings(this.config.home, change);
    this.wantModels();
    this.changed();
    return this.#settings;
  }

  status(): HubStatus {
    const { pid } = this.host;
    const kind = this.dispatcher.serving?.kind;
    return {
      hub: {
        pid: process.pid,
        url: this.config.url,
        version: this.build.version,
        build: this.build.id,
      },
      engine: kind ? { kind, pid: kind === 'headless' ? pid : undefined } : null,
      headless: pid === undefined ? null : { pid, inMemory: this.host.isSpare || undefined },
      rebuilding: this.dispatcher.rebuild?.percent,
      agents: [...this.clients].flatMap(({ agent }) => agent ?? []),
      models: this.downloads.states,
      settings: this.#settings,
      mcpCommand: [NODE, ENTRY, 'mcp'],
      problem: this.#problem(),
    };
  }

  /** Starts the idle time anew. */
  touch(): void {
    clearTimeout(this.#idleTimer);
    this.#idleTimer = setTimeout(() => this.#rest(), this.config.idleMs);
  }

  changed(): void {
    for (const engine of this.dispatcher.engines) engine.send(this.announcement());
  }

  announcement(): ToEngine {
    const forApp = {
      checks: this.checks.all,
      suggestions: this.suggestions.waiting.length,
      remains: remainsIn(this.config.home),
    };
    return { type: 'status', status: { ...this.status(), ...forApp } };
  }

  stopIfJournalIsGone(): boolean {
    if (this.#ledger?.isGone) this.stop('the journal was deleted or replaced');
    return this.#stopping;
  }

  stop(reason: string): void {
    if (this.#stopping) return;
    this.#stopping = true;
    log(`stopping: ${reason}`);
    this.#mender?.stop();
    void this.host.close().finally(() => {
      this.#ledger?.close();
      this.onStopped();
    });
  }

  /** An open tab keeps the hub, which journals its edits, but not the headless browser. */
  #rest(): void {
    if ([...this.clients].some(({ active }) => active)) return;
    if (this.dispatcher.hasTab) void this.host.stop();
    else this.stop('idle');
  }

  #problem(): Failure | undefined {
    try {
      return this.ledger().problem ?? this.mender().loss;
    } catch (error) {
      return toFailure(error);
    }
  }
}
