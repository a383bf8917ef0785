import { MemoraError, messageOf, toFailure, type Failure } from '../../src/lib/shared/errors';
import {
  follows,
  toVoid,
  type Batch,
  type Place,
  type VectorRecord,
  type VersionVector,
} from '../../src/lib/shared/batch';
import { asFound, isStandIn } from '../../src/lib/shared/lost';
import { isWithin, spansOf, without, type Span } from '../../src/lib/shared/spans';
import { randomSecret } from '../../src/lib/protocol/handshake';
import { Account } from '../journal/account';
import { Journal, writeFailure } from '../journal/journal';
import { deleteRemains, remainsIn } from '../journal/remains';
import { finishSalvage, salvage, salvageDue } from '../journal/salvage';
import { journalDir } from '../journal/segments';
import { VectorFile } from '../journal/vector-file';
import { pulse } from './lock';
import { log } from './log';

export interface Admission {
  /** The batches as the journal takes them. Others' copies of them are passed on in this form. */
  stored: Batch[];
  /** Leased batches of the present epoch that do not stand, so that the engine must start afresh. */
  undone: { request: string; failure?: Failure }[];
}

const notWiped = (error: unknown): Failure => ({
  error: 'purge_unfinished',
  message: `A purged text is still on disk, since the headless browser’s profile could not be deleted: ${messageOf(error)}. Close what holds it, and run \`memora doctor\`.`,
});

/** Decides which batches the journal takes, and when another copy of them may go. */
export class Ledger {
  readonly vectors: VectorFile;

  readonly #journal: Journal;
  readonly #account: Account;
  /** Taken while the disk was full. No agent was told that they stand, and browsers still hold them. */
  #unwritten: Batch[] = [];
  /** Why the last write to the journal failed, until one succeeds. */
  #trouble: Failure | undefined;
  /** Set from the end of a refill until all of it is on disk. */
  #refilled: { unreadable: string[] } | undefined;
  /** A failed wipe waits to be asked for again, since each try ends the headless browser. */
  #wipe: 'running' | Failure | undefined;
  #hasRemains: boolean;

  /** `wipeProfile` is called after a purge, as soon as the journal is known to be whole. */
  constructor(
    private readonly home: string,
    private readonly wipeProfile: (done: (error?: unknown) => void) => void,
  ) {
    const dir = journalDir(home);
    try {
      this.#journal = new Journal(dir, undefined, () => pulse(home));
    } catch (error) {
      throw writeFailure(dir, error);
    }
    this.vectors = new VectorFile(dir);
    this.#account = new Account(home, this.#journal, (error) =>
      log('store.json was not saved', error),
    );
    this.#hasRemains = remainsIn(home).length > 0;
    if (!this.#account.wasKept) this.#attempt('store.json was not rebuilt', () => this.#survey());
  }

  get store(): string {
    return this.#account.state.store;
  }

  get numberFloor(): number {
    return this.#account.state.numberFloor;
  }

  get refillDue(): boolean {
    return (this.#account.state.refillDue || this.salvageDue) && !this.#refilled;
  }

  get salvageDue(): boolean {
    return salvageDue(this.home);
  }

  /** Whether a purge has yet to reach the journal or the headless profile. */
  get purgeDue(): boolean {
    return (
      this.#journal.erasureDue ||
      this.#account.state.wipeDue ||
      this.#unwritten.some(({ purges }) => purges)
    );
  }

  get isGone(): boolean {
    return this.#journal.isGone;
  }

  get vector(): VersionVector {
    return {
      ...this.#journal.vector,
      ...Object.fromEntries(this.#unwritten.map(({ replica, seq }) => [replica, seq])),
    };
  }

  get count(): number {
    return this.#journal.count;
  }

  get mended(): number {
    return this.#journal.mended;
  }

  /** How many acknowledged batches are gone, and not accepted as lost. */
  get missing(): number {
    return this.#account.missing;
  }

  /** What damaged segments lack. */
  get lacking(): Span[] {
    return this.#journal.lacking;
  }

  /** The batches to ask the browsers for. */
  get wanted(): Span[] {
    const waiting = spansOf(this.#unwritten.flatMap((batch) => [batch, batch.restores ?? batch]));
    return [...this.#journal.lacking, ...without(this.#account.lost, waiting)];
  }

  /** The replicas that must not write again, since their next numbers belong to lost batches. */
  get retired(): string[] {
    const { vector } = this;
    return this.#account.cut
      .filter(({ replica, to }) => to > (vector[replica] ?? 0))
      .map(({ replica }) => replica);
  }

  get problem(): Failure | undefined {
    const { damage, lacking } = this.#journal;
    if (!damage || (this.#trouble && lacking.length === 0))
      return this.#trouble ?? (this.#wipe === 'running' ? undefined : this.#wipe);
    const failure = toFailure(damage);
    if (this.purgeDue)
      failure.message += ' That also finishes the purge, whose text is on disk until then.';
    return failure;
  }

  /** Whether the files hold all that the headless profile does, so that it may go. It reads them all. */
  isWhole(): boolean {
    if (this.refillDue || this.#unwritten.length > 0 || this.#journal.damage) return false;
    return this.#attempt('the journal is not whole', () => this.#journal.verify());
  }

  /** Reads every file, and counts the losses anew. */
  audit(): void {
    this.#attempt('the journal is not whole', () => this.#survey());
  }

  acceptLoss(): void {
    this.#account.set({ accepted: this.#account.lost });
    this.tidy();
  }

  /** Checks a little of the journal. To be called often. */
  patrol(): void {
    this.#attempt('the journal was not checked', () => this.#journal.patrol());
  }

  /** Tries again what a full disk kept from being written. */
  retry(): void {
    if (this.#trouble) this.#attempt('the journal still cannot be written', () => this.#write([]));
    else this.tidy();
  }

  /** The same, and also a wipe that failed. */
  insist(): void {
    if (this.#wipe !== 'running') this.#wipe = undefined;
    this.retry();
  }

  newEpoch(): string {
    return `${this.#journal.id}:${randomSecret().slice(0, 12)}`;
  }

  /** Throws unless a replica of that store may join. A home that has held nothing adopts any store. */
  welcome(store: string | null): void {
    if (store === null || store === this.store) return;
    if (!this.#journal.isEmpty || this.numberFloor > 0) {
      throw new MemoraError(
        'store_mismatch',
        `This browser holds another store than the journal in ${this.home}, and the two are never merged. ` +
          'Start the hub with the MEMORA_HOME that it belongs to, or give this one its own MEMORA_PORT. Nothing was changed.',
      );
    }
    this.#account.set({ store });
  }

  *after(vector: VersionVector): Generator<Batch> {
    yield* this.#journal.after(vector);
    yield* this.#unwritten.filter((batch) => follows(batch, vector));
  }

  /**
   * Takes an engine's batches. One that was written under an earlier epoch of this journal is void:
   * its caller was never answered from it, and the call has gone to another engine. A purge always
   * stands, since its engine cannot take it back.
   */
  admit(
    batches: Batch[],
    epoch: string | undefined,
    isAwaited: (request: string) => boolean = () => false,
  ): Admission {
    const vector = this.vector;
    const undone: Admission['undone'] = [];
    const next = batches.flatMap((batch) => {
      const lease = batch.local?.lease;
      if (!follows(batch, vector)) {
        // Two copies of one profile have both written this number. The loser will rename itself.
        if (lease !== undefined && lease === epoch) undone.push({ request: batch.request });
        return [];
      }
      if (batch.seq !== (vector[batch.replica] ?? 0) + 1)
        throw new Error(`a gap before batch ${batch.seq}`);
      vector[batch.replica] = batch.seq;
      const stale = lease?.startsWith(`${this.#journal.id}:`) && lease !== epoch;
      return stale && !batch.purges ? toVoid(batch) : batch;
    });
    const stored = this.#take(next, (batch, failure) => {
      // A caller can be told that its write failed. Anything else waits for space.
      const awaited =
        epoch !== undefined && batch.local?.lease === epoch && isAwaited(batch.request);
      if (!awaited || batch.purges) return batch;
      undone.push({ request: batch.request, failure });
      return toVoid(batch);
    });
    return { stored, undone };
  }

  /** Takes those of a replica's copies that are wanted. Gives the batches that this adds to the log. */
  recover(copies: Batch[]): Batch[] {
    const { vector, wanted } = this;
    const [following, found]: [Batch[], Batch[]] = [[], []];
    const { lacking } = this.#journal;
    const { holes } = this.#account.state;
    for (const copy of copies.filter((batch) => isWithin(batch, wanted))) {
      // It was acknowledged, so it stands whatever its lease.
      const batch = { ...copy, local: copy.local && { ...copy.local, lease: undefined } };
      if (batch.seq === (vector[batch.replica] ?? 0) + 1) {
        vector[batch.replica] = batch.seq;
        following.push(batch);
      } else if (isWithin(batch, holes) && !isStandIn(batch)) found.push(batch);
    }
    const mending = copies.filter((copy) => isWithin(copy, lacking));
    this.#journal.mend(mending);
    // The browser's copy may be a stand-in.
    if (mending.length > 0) this.#account.note(mending);
    const added = this.#take([...following, ...asFound(found, randomSecret().slice(0, 16))]);
    this.tidy();
    return added;
  }

  /** For a replica with stand-ins where the journal has the batches, as after a backup was put back. */
  restore(places: Place[]): Batch[] {
    const spans = without(spansOf(places), this.#account.state.holes);
    if (spans.length === 0) return [];
    const before = this.vector;
    for (const { replica, from } of spans)
      before[replica] = Math.min(before[replica] ?? 0, from - 1);
    const held: Batch[] = [];
    this.#attempt('lost batches were not looked up', () => {
      for (const batch of this.after(before))
        if (isWithin(batch, spans) && !isStandIn(batch)) held.push(batch);
    });
    return this.#take(asFound(held, randomSecret().slice(0, 16)));
  }

  /** Gives the records that were kept. */
  keepVectors(records: VectorRecord[]): VectorRecord[] {
    const kept = records.filter(({ uid }) => !this.#journal.isPurged(uid));
    try {
      this.vectors.append(kept);
    } catch (error) {
      log('vectors were not kept', error);
    }
    return kept;
  }

  /** Ends a refill, adding what only a damaged journal held. Gives those batches. */
  finishRefill(): Batch[] {
    const aside = this.salvageDue ? salvage(this.home, this.vector) : undefined;
    this.#account.reach(aside?.reached ?? {});
    const added = aside ? [...this.#take(aside.following), ...this.recover(aside.sound)] : [];
    this.#refilled = { unreadable: aside?.unreadable ?? [] };
    this.tidy();
    return added;
  }

  /** To be called when something has been added to the remains. */
  keepRemains(): void {
    this.#hasRemains = true;
  }

  /** Finishes a mending, a refill, a purge or a sealing, whether it is new or was cut short by a crash. */
  tidy(): void {
    this.#attempt('the journal was not tidied', () => {
      const journal = this.#journal;
      journal.writeMended();
      if (journal.erasureDue && !journal.damage) {
        this.vectors.erase((uid) => journal.isPurged(uid));
        if (journal.heldPurged) this.#account.set({ wipeDue: true });
      }
      journal.tidy();
      if (this.#refilled && this.isWhole()) {
        if (this.salvageDue) finishSalvage(this.home, this.#refilled.unreadable);
        this.#account.set({ refillDue: false });
        this.#hasRemains = remainsIn(this.home).length > 0;
        this.#refilled = undefined;
      }
      if (this.#account.state.wipeDue && !journal.erasureDue && !this.#wipe && this.isWhole()) {
        this.#wipe = 'running';
        this.wipeProfile((error) => {
          this.#wipe = error ? notWiped(error) : undefined;
          if (!error) this.#account.set({ wipeDue: false });
        });
      }
      if (this.#hasRemains && this.missing === 0 && this.isWhole()) {
        this.#account.survey();
        if (this.missing === 0) deleteRemains(this.home);
        this.#hasRemains = this.missing > 0;
      }
    });
  }

  close(): void {
    if (!this.isGone) {
      this.#attempt('the journal was not checked', () => this.#journal.checkActive());
      if (this.#unwritten.length > 0) this.retry();
    }
    this.#account.close();
    this.#journal.close();
  }

  #survey(): void {
    this.#journal.verify();
    this.#account.survey();
  }

  /** What cannot be written is held back, in the form that `instead` gives it. */
  #take(
    batches: Batch[],
    instead: (batch: Batch, failure: Failure) => Batch = (batch) => batch,
  ): Batch[] {
    if (batches.length === 0) return [];
    try {
      return this.#write(batches);
    } catch (error) {
      const failure = (this.#trouble = toFailure(error));
      const held = batches.map((batch) => instead(batch, failure));
      this.#unwritten = this.#unwritten.concat(held);
      return held;
    }
  }

  #write(batches: Batch[]): Batch[] {
    this.#journal.setStore(this.store);
    const stored = this.#journal.append([...this.#unwritten, ...batches]);
    this.#account.note(stored);
    const given = stored.slice(this.#unwritten.length);
    this.#unwritten = [];
    this.#trouble = undefined;
    this.tidy();
    return given;
  }

  /** False if it failed. The journal keeps track of its own damage. */
  #attempt(failure: string, work: () => unknown): boolean {
    try {
      work();
      return true;
    } catch (error) {
      const cause = toFailure(writeFailure(journalDir(this.home), error));
      if (cause.message !== this.#trouble?.message) log(failure, error);
      if (cause.error !== 'journal_damaged') this.#trouble = cause;
      return false;
    }
  }
}
