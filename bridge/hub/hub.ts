import { setTimeout as sleep } from 'node:timers/promises';
import { batchSize, inChunks } from '../../src/lib/shared/batch';
import { MemoraError, toFailure, type Failure } from '../../src/lib/shared/errors';
import { embedderOf, JUDGE } from '../../src/lib/shared/catalog';
import type {
  Build,
  EngineKind,
  HubStatus,
  Repair,
  Settings,
  ToClient,
  ToEngine,
} from '../../src/lib/protocol/messages';
import { hasProfile, profileDir } from '../browser/headless';
import type { Config } from '../config';
import { ENTRY, readBuild } from '../installation';
import { lastingNode } from '../node-path';
import { SyncDesk } from '../sync/desk';
import { Checks } from './checks';
import { Dispatcher } from './dispatcher';
import { Downloads } from './downloads';
import type { Gate } from './gate';
import { Host } from './host';
import { Ledger } from './ledger';
import { log } from './log';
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
  #repair: Repair | undefined;
  /** Why the headless browser last could not serve. */
  #headlessFailure: Failure | undefined;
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
        if (this.dispatcher.paused) this.host.ensure();
        this.dispatcher.elect();
        this.changed();
      },
      gaveUp: (failure) => this.engineFailed('headless', failure),
      profileIsSpare: () => this.#ledger?.isWhole() ?? false,
    });
    void this.host.settled.then(() => this.#problem());
    this.touch();
  }

  get stopping(): boolean {
    return this.#stopping;
  }

  /** Opens the journal, or throws why it cannot be. The next call tries again. */
  ledger(): Ledger {
    if (this.#ledger) return this.#ledger;
    const ledger = new Ledger(this.config.home, () => this.host.wipe());
    this.#ledger = ledger;
    ledger.tidy();
    // Nobody serves until the headless profile has given the new journal what it holds.
    this.dispatcher.paused = ledger.refillDue;
    if (!hasProfile(this.config.home)) this.finishRefill();
    else if (ledger.refillDue) this.host.ensure();
    return ledger;
  }

  finishRefill(): void {
    const ledger = this.ledger();
    this.dispatcher.paused = false;
    if (!ledger.refillDue) return;
    const { batches: salvaged, repair } = ledger.finishRefill();
    this.#repair = repair;
    for (const batches of inChunks(salvaged, batchSize)) {
      for (const engine of this.dispatcher.engines) engine.send({ type: 'batches', batches });
    }
  }

  submit(request: Request, reply: (message: ToClient) => void): void {
    const failure = this.#ledger ? undefined : this.#problem();
    if (failure) return reply({ type: 'result', id: request.id, outcome: { failure } });
    if (this.ledger().isGone) return this.stop('the journal was deleted');
    this.wantModels();
    this.dispatcher.submit(this.suggestions.offerTo(request), reply);
  }

  /** An engine cannot serve. If it was the last hope, the waiting calls learn why. */
  engineFailed(kind: EngineKind, failure: Failure): void {
    log(`a ${kind} engine cannot serve: ${failure.error}`);
    if (kind === 'tab') return;
    if (failure.error === 'build_mismatch' && readBuild().id !== this.build.id)
      return this.stop('the build has changed');
    if (failure.error === 'damaged_store') {
      if (this.#ledger?.isWhole()) return this.host.wipe();
      failure = {
        ...failure,
        message:
          `The headless browser’s database is damaged, and is kept because the journal is not whole either. ` +
          `To go on with what the journal has, run \`memora stop\`, move ${profileDir(this.config.home)} away and run \`memora doctor --repair\`.`,
      };
    }
    this.#headlessFailure = failure;
    this.dispatcher.paused = false;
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

  async settled(): Promise<{ repair?: Repair }> {
    const ledger = this.ledger();
    while (this.dispatcher.paused) await sleep(50);
    // The profile has not been heard. Going on would count as lost what it may still hold.
    if (ledger.salvageDue && hasProfile(this.config.home)) {
      throw new MemoraError(
        'journal_damaged',
        `The repair waits for the copy in ${profileDir(this.config.home)}. ${this.#headlessFailure?.message ?? ''} ` +
          'Mend that, or move that folder away to do without it. Then run `memora stop` and `memora doctor --repair`.',
      );
    }
    if (ledger.salvageDue) this.finishRefill();
    await this.host.settled;
    if (ledger.problem) throw MemoraError.from(ledger.problem);
    return { repair: this.#repair };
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
      headless: pid === undefined ? null : { pid },
      rebuilding: this.dispatcher.rebuild?.percent,
      agents: [...this.clients].flatMap(({ agent }) => agent ?? []),
      models: this.downloads.states,
      settings: this.#settings,
      mcpCommand: [lastingNode(), ENTRY, 'mcp'],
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
    const forApp = { checks: this.checks.all, suggestions: this.suggestions.waiting.length };
    return { type: 'status', status: { ...this.status(), ...forApp } };
  }

  stop(reason: string): void {
    if (this.#stopping) return;
    this.#stopping = true;
    log(`stopping: ${reason}`);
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
      return this.ledger().problem;
    } catch (error) {
      return toFailure(error);
    }
  }
}
