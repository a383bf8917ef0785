import { cpSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Batch } from '../../src/lib/shared/batch';
import { MemoraError, type Failure } from '../../src/lib/shared/errors';
import { counted } from '../../src/lib/shared/transfer';
import type { Audit, Settled } from '../../src/lib/protocol/messages';
import { deleteProfile, hasProfile, profileDir } from '../browser/headless';
import { rename } from '../files';
import { placeForProfile, remainsIn } from '../journal/remains';
import type { Dispatcher, EnginePeer } from './dispatcher';
import type { Host } from './host';
import type { Ledger } from './ledger';
import { log } from './log';

interface Hub {
  dispatcher: Dispatcher;
  host: Host;
  sync: { demandRound(): Promise<void> };
  spread(stored: Batch[]): void;
  changed(): void;
}

const NO_ROOM: Failure = {
  error: 'disk_full',
  message: 'It is not opened while the disk is full.',
};
const PATROL_MS = 2_000;
const PATROLS_PER_RETRY = 5;
/** An open tab finds a new hub within this time. */
const RECONNECT_MS = 3_000;
/** What a damaged profile can cause. So can other things, which a new profile does not mend. */
const PROFILE_FAULTS = ['damaged_store', 'database_error', 'internal_error', 'no_storage'];
const MAX_REPLACEMENTS = 2;

/** Keeps the journal and the browsers' copies whole, each from the other. */
export class Mender {
  /** Set while the headless profile is to be asked for what the journal lacks. */
  #wantsProfile = false;
  /** Why the headless browser last could not serve. */
  #headlessFailure: Failure | undefined;
  #askedFor = '[]';
  #patrols = 0;
  #replacements = 0;
  readonly #timer = setInterval(() => this.#patrol(), PATROL_MS);

  constructor(
    private readonly home: string,
    private readonly hub: Hub,
    private readonly ledger: Ledger,
  ) {}

  /** Set while anything that was acknowledged is missing, and no copy is about to bring it. */
  get loss(): Failure | undefined {
    const { missing } = this.ledger;
    if (missing === 0 || this.#wantsProfile) return undefined;
    return {
      error: 'memories_missing',
      message: `${counted(missing, 'transaction')} that Memora had stored ${missing === 1 ? 'is' : 'are'} missing, so some memories or changes are absent. \`memora doctor\` says how to get them back.`,
      missing,
    };
  }

  start(): void {
    this.ledger.tidy();
    if (!this.ledger.refillDue) return;
    if (!hasProfile(this.home)) return this.#finishRefill();
    // Nobody serves until the headless profile has given the journal what it holds.
    this.hub.dispatcher.paused = true;
    this.#callProfile();
  }

  stop(): void {
    clearInterval(this.#timer);
  }

  /** Asks an engine for the batches that the journal lacks. False if there are none. */
  ask(peer: EnginePeer): boolean {
    const spans = this.ledger.wanted;
    if (spans.length === 0) return false;
    peer.owed += 1;
    peer.send({ type: 'wanted', spans });
    return true;
  }

  /** The headless engine has given all that it holds. */
  headlessReady(): void {
    this.#headlessFailure = undefined;
    this.#wantsProfile = this.hub.dispatcher.paused = false;
    if (this.hub.host.isSpare) this.#headlessFailure = NO_ROOM;
    else if (this.ledger.refillDue) this.#finishRefill();
    this.hub.changed();
  }

  headlessFailed(failure: Failure): void {
    this.#headlessFailure = failure;
    this.#wantsProfile = this.hub.dispatcher.paused = false;
  }

  headlessEnded(): void {
    if (this.#wantsProfile) this.hub.host.ensure();
  }

  /** Whether a browser may throw its damaged database away. */
  coversBrowsers(): boolean {
    return this.ledger.missing === 0 && this.ledger.isWhole();
  }

  answered(): void {
    this.#replacements = 0;
  }

  /** Starts the headless browser another way. False if that cannot get it past its failure. */
  restartHeadless({ error }: Pick<Failure, 'error'>): boolean {
    const { host } = this.hub;
    if (host.isSpare) return false;
    log(`the headless engine gave up: ${error}`);
    if (error === 'storage_full' || host.needsSpare) host.useSpare();
    else if (PROFILE_FAULTS.includes(error) && this.#replacements++ < MAX_REPLACEMENTS)
      this.#replaceProfile();
    else return false;
    return true;
  }

  /** For a profile that may be the only sound copy, and is about to be put at risk. */
  copyProfile(): void {
    const { home } = this;
    cpSync(profileDir(home), placeForProfile(home), { recursive: true, verbatimSymlinks: true });
    this.ledger.keepRemains();
  }

  refillServing(): null {
    const { serving } = this.hub.dispatcher;
    if (serving?.kind === 'headless') this.#replaceProfile();
    else if (this.coversBrowsers()) serving?.send({ type: 'refill' });
    else {
      throw new MemoraError(
        'damaged_store',
        'The open tab’s database is damaged, and is kept because the journal is not whole either.',
      );
    }
    if (serving) this.hub.dispatcher.remove(serving);
    return null;
  }

  /** Waits until the browsers have been heard and what was purged has been erased. Throws what stops that. */
  async settled(): Promise<Settled> {
    const { home, hub, ledger } = this;
    ledger.insist();
    this.#callForCopies(true);
    if (ledger.refillDue && !hasProfile(home)) this.#finishRefill();
    await hub.dispatcher.watching(async () => {
      const owes = (): boolean => hub.dispatcher.responsive.some(({ owed }) => owed > 0);
      while (this.#wantsProfile || owes()) await sleep(50);
    });
    // It gives its copies before it is turned away for the damage that they leave.
    const isUnheard = ledger.refillDue && this.#headlessFailure?.error !== 'journal_damaged';
    // Going on would count as lost what the profile may still hold.
    if (isUnheard && (ledger.salvageDue || ledger.purgeDue || ledger.missing > 0)) {
      throw new MemoraError(
        'journal_damaged',
        `The repair waits for the copy in ${profileDir(home)}. ${this.#headlessFailure?.message ?? ''} ` +
          'Mend that, or move that folder away to do without it. Then run `memora stop` and `memora doctor --repair`.',
        { waits: true },
      );
    }
    await hub.host.settled;
    if (ledger.problem) throw MemoraError.from(ledger.problem);
    return { remains: remainsIn(home) };
  }

  /** Reads the whole journal, and gets what it lacks from wherever that can be had now. */
  async audit(acceptLoss: boolean): Promise<Audit> {
    const { hub, ledger } = this;
    ledger.audit();
    if (ledger.problem?.error === 'journal_damaged' || ledger.missing > 0)
      await sleep(Math.max(0, RECONNECT_MS - 1000 * process.uptime()));
    await this.settled();
    if (ledger.missing > 0) await hub.sync.demandRound();
    ledger.audit();
    const accepted = acceptLoss ? ledger.missing : 0;
    if (accepted > 0) {
      log(`the loss of ${counted(accepted, 'transaction')} was accepted`);
      ledger.acceptLoss();
      hub.changed();
    }
    const { count, mended, missing } = ledger;
    return { count, mended, missing, accepted, remains: remainsIn(this.home) };
  }

  /** A damaged profile is deleted if the journal has all that it held, and is kept aside otherwise. */
  #replaceProfile(): void {
    const { home, ledger } = this;
    if (ledger.isWhole()) return this.hub.host.wipe();
    this.hub.host.wipe(() => {
      if (hasProfile(home)) rename(profileDir(home), placeForProfile(home));
      deleteProfile(home);
      ledger.keepRemains();
    });
  }

  #finishRefill(): void {
    this.hub.spread(this.ledger.finishRefill());
    // A repair may have left holes that an open tab can fill.
    for (const peer of this.hub.dispatcher.engines) this.ask(peer);
  }

  #patrol(): void {
    const { hub, ledger } = this;
    if (hub.dispatcher.busy || ledger.isGone) return;
    const before = ledger.problem?.message;
    ledger.patrol();
    if (++this.#patrols % PATROLS_PER_RETRY === 0) ledger.retry();
    this.#callForCopies();
    if (hub.host.isSpare && !hub.host.needsSpare) void hub.host.stop();
    if (ledger.problem?.message !== before) hub.changed();
  }

  /** Unless it is to `insist`, it asks once for each damage. An engine that joins is asked in any case. */
  #callForCopies(insist = false): void {
    const { hub, ledger } = this;
    const lacking = JSON.stringify(ledger.lacking);
    if (lacking === this.#askedFor && !insist) return;
    this.#askedFor = lacking;
    if (ledger.lacking.length > 0)
      log('the journal is damaged; asking the browsers for their copies');
    for (const peer of hub.dispatcher.engines) this.ask(peer);
    if (ledger.lacking.length > 0 || ledger.refillDue) this.#callProfile();
  }

  #callProfile(): void {
    const { dispatcher, host } = this.hub;
    const isThere = [...dispatcher.engines].some(({ kind, ready }) => kind === 'headless' && ready);
    if (host.isSpare && !host.needsSpare) void host.stop();
    else if (isThere || !hasProfile(this.home)) return;
    this.#wantsProfile = true;
    host.ensure();
  }
}
