import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { MemoraError, toFailure, type Failure } from '../../src/lib/shared/errors';
import {
  follows,
  toVoid,
  type Batch,
  type VectorRecord,
  type VersionVector,
} from '../../src/lib/shared/batch';
import { randomSecret } from '../../src/lib/protocol/handshake';
import type { Repair } from '../../src/lib/protocol/messages';
import { readState, replaceFile } from '../files';
import { Journal } from '../journal/journal';
import { finishSalvage, salvage, salvageDue, unreadableFile } from '../journal/salvage';
import { journalDir } from '../journal/segments';
import { VectorFile } from '../journal/vector-file';
import { log } from './log';

/** What must outlive a deleted journal. */
interface Remembered {
  store: string;
  numberFloor: number;
  /** How many batches the journal has had. A file that lost its last lines looks sound without this. */
  count: number;
  /** Set while the journal is new or short, until the headless profile has given what it holds. */
  refillDue: boolean;
  /** Set from a purge until the headless profile has been deleted. */
  wipeDue: boolean;
}

export interface Admission {
  /** The batches as the journal takes them. Others' copies of them are passed on in this form. */
  stored: Batch[];
  /** Leased batches of the present epoch that do not stand, so that the engine must start afresh. */
  undone: { request: string; failure?: Failure }[];
}

const SAVE_MS = 1_000;

/** Decides which batches the journal takes, and keeps the identity of the store. */
export class Ledger {
  readonly vectors: VectorFile;
  /** Why the last write to the journal failed, until one succeeds. */
  problem: Failure | undefined;

  readonly #journal: Journal;
  readonly #statePath: string;
  readonly #state: Remembered;
  /** Taken while the disk was full. No agent was told that they stand, and browsers still hold them. */
  #unwritten: Batch[] = [];
  #saveTimer: NodeJS.Timeout | undefined;
  /** Only a repair ends this, and that starts a new hub. */
  #damage: Failure | undefined;

  /** `wipeProfile` is called after a purge, as soon as the journal is known to be whole. */
  constructor(
    private readonly home: string,
    private readonly wipeProfile: () => void,
  ) {
    this.#journal = new Journal(journalDir(home));
    this.vectors = new VectorFile(journalDir(home));
    this.#statePath = join(home, 'store.json');
    const remembered = readState<Remembered>(this.#statePath);
    const { store, numberFloor = 0, count = 0, refillDue = false, wipeDue = false } = remembered;
    this.#state = {
      store: this.#journal.store ?? store ?? randomSecret().slice(0, 16),
      numberFloor,
      count: Math.max(count, this.#journal.count),
      refillDue: refillDue || this.#journal.created || this.#journal.count < count,
      wipeDue,
    };
    if (this.#state.refillDue || count < this.#state.count) this.#save();
  }

  get store(): string {
    return this.#state.store;
  }

  get numberFloor(): number {
    return this.#state.numberFloor;
  }

  get refillDue(): boolean {
    return this.#state.refillDue || this.salvageDue;
  }

  get salvageDue(): boolean {
    return salvageDue(this.home);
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

  /** Whether the files hold everything, so that another copy may go. It reads them all. */
  isWhole(): boolean {
    if (this.refillDue || this.#unwritten.length > 0 || this.#damage) return false;
    try {
      this.#journal.verify();
      return true;
    } catch (error) {
      this.#fail('the journal is not whole', error);
      return false;
    }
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
    this.#state.store = store;
    this.#save();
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
    if (next.length === 0) return { stored: [], undone };

    try {
      return { stored: this.#write(next), undone };
    } catch (error) {
      const failure = (this.problem = toFailure(error));
      const stored = next.map((batch) => {
        // A caller can be told that its write failed. Anything else waits for space.
        const awaited =
          epoch !== undefined && batch.local?.lease === epoch && isAwaited(batch.request);
        if (!awaited || batch.purges) return batch;
        undone.push({ request: batch.request, failure });
        return toVoid(batch);
      });
      this.#unwritten = this.#unwritten.concat(stored);
      return { stored, undone };
    }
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

  /** Ends a refill, adding what only a damaged journal held. Gives those batches, and a report. */
  finishRefill(): { batches: Batch[]; repair?: Repair } {
    let result: ReturnType<Ledger['finishRefill']> = { batches: [] };
    if (this.salvageDue) {
      const { batches, lost, unreadable, erased } = salvage(this.home, this.vector);
      const stored = batches.length + this.#unwritten.length > 0 ? this.#write(batches) : [];
      this.#journal.verify();
      // A purge cannot tell what is in a damaged line, so one that is still open takes them all.
      const kept = this.#journal.purged.every((uid) => erased.has(uid)) ? unreadable : [];
      finishSalvage(this.home, kept);
      // No later record shows that the last ones are missing.
      const lostAtEnd = Math.max(0, this.#state.count - this.#journal.count);
      result = { batches: stored, repair: { lost: lost + lostAtEnd, unreadable: kept.length } };
    }
    // What the profile gave while the disk was full is not in the journal yet.
    if (this.#unwritten.length === 0) this.#state.count = this.#journal.count;
    this.#state.refillDue = false;
    this.#save();
    this.tidy();
    return result;
  }

  /** Finishes a purge or a sealing, whether it was just asked for or cut short by a crash. */
  tidy(): void {
    if (this.#damage) return;
    try {
      if (this.#journal.erasureDue) {
        this.vectors.erase((uid) => this.#journal.isPurged(uid));
        rmSync(unreadableFile(this.home), { force: true });
        if (this.#journal.heldPurged) this.#setWipeDue(true);
      }
      this.#journal.tidy();
      if (this.#state.wipeDue && this.isWhole()) {
        this.wipeProfile();
        this.#setWipeDue(false);
      }
    } catch (error) {
      this.#fail('the journal was not tidied', error);
    }
  }

  close(): void {
    if (this.#saveTimer) this.#save();
    this.#journal.close();
  }

  #write(batches: Batch[]): Batch[] {
    this.#journal.setStore(this.store);
    const stored = this.#journal
      .append([...this.#unwritten, ...batches])
      .slice(this.#unwritten.length);
    this.#unwritten = [];
    this.problem = this.#damage;
    for (const [, number] of stored.flatMap((batch) => batch.local?.numbers ?? []))
      this.#state.numberFloor = Math.max(this.#state.numberFloor, number);
    this.#state.count = Math.max(this.#state.count, this.#journal.count);
    this.#saveTimer ??= setTimeout(() => this.#save(), SAVE_MS);
    this.tidy();
    return stored;
  }

  #fail(event: string, error: unknown): void {
    log(event, error);
    this.problem = toFailure(error);
    if (this.problem.error !== 'journal_damaged') return;
    if (this.#journal.erasureDue || this.#state.wipeDue)
      this.problem.message += ' That also finishes the purge, whose text is on disk until then.';
    this.#damage = this.problem;
  }

  #setWipeDue(due: boolean): void {
    this.#state.wipeDue = due;
    this.#save();
  }

  #save(): void {
    clearTimeout(this.#saveTimer);
    this.#saveTimer = undefined;
    try {
      replaceFile(this.#statePath, JSON.stringify(this.#state));
    } catch (error) {
      log('store.json was not saved', error);
    }
  }
}
