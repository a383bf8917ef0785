import type { Batch, VersionVector, Place } from '../../shared/batch';
import { MemoraError } from '../../shared/errors';
import { asFound, FOUND_PREFIX, isStandIn } from '../../shared/lost';
import { isWithin, spansOf, type Span } from '../../shared/spans';
import type { Fork } from '../../store/rows';
import type { Store } from '../../store/store';
import { FORK_PREFIX, readForks, toCloud, toLocal, vectorToCloud } from './forks';

/** `away` while the hub that keeps it is down. */
export type HasJournal = boolean | 'away';

/** This replica's log as other devices see it: under the cloud's names, and without local parts. */
export class OutwardLog {
  readonly #table: Store['replication']['batches'];
  #forks: Fork[];

  /**
   * With a journal, only what it has taken may leave, since it can still void anything else. While it is
   * away, what was written without a lease may go too.
   */
  constructor(
    private readonly store: Store,
    private readonly hasJournal: HasJournal,
  ) {
    this.#table = store.replication.batches;
    this.#forks = readForks(store);
  }

  held(): VersionVector {
    return vectorToCloud(this.#forks, this.#table.vector());
  }

  /** How far each replica's batches should be in the cloud. */
  due(): VersionVector {
    const vector = this.hasJournal
      ? this.#table.journalledVector(this.hasJournal === 'away')
      : this.#table.vector();
    for (const [replica, seq] of Object.entries(vector))
      vector[replica] = this.store.replication.lastNews({ replica, seq });
    return vectorToCloud(this.#forks, vector);
  }

  *batches(replica: string, from: number, to: number): Generator<Batch> {
    for (let seq = from; seq <= to; seq++) {
      const local = toLocal(this.#forks, { replica, seq });
      const { id } = this.#table.find(local.replica, local.seq)!;
      yield { ...this.#table.readSound(id), replica, seq, local: undefined };
    }
  }

  /** Whether the batch that is held in this one's place is the same. Undefined if there is none. */
  matches(batch: Batch): boolean | undefined {
    const { replica, seq } = toLocal(this.#forks, batch);
    const held = this.#table.find(replica, seq);
    return held && (held.request === batch.request || isStandIn(held) || isStandIn(batch));
  }

  /** Takes batches that follow those known to be the same on both sides. Gives how many were new. */
  take(batches: Batch[]): number {
    const before = this.#forks;
    const fresh: Batch[] = [];
    for (const batch of batches) {
      const same = this.matches(batch);
      if (same) continue;
      const local: Batch['local'] = { received: true };
      if (same === false) {
        const { store } = this;
        // Another browser of this machine may have recorded the fork already.
        if (this.hasJournal === 'away') {
          throw new MemoraError(
            'hub_unavailable',
            'A copy of this machine has synced too, and telling the two apart takes the hub. Run `memora open`.',
          );
        }
        local.fork = { replica: batch.replica, seq: batch.seq, ours: store.randomId() };
        this.#forks = [...this.#forks, { ...local.fork, theirs: FORK_PREFIX + store.randomId() }];
      }
      const { replica, seq } = toLocal(this.#forks, batch);
      fresh.push({ ...batch, replica, seq, local });
    }
    try {
      if (fresh.length > 0) this.store.log.merge(fresh);
    } catch (error) {
      this.#forks = before;
      throw error;
    }
    return fresh.length;
  }

  /** The batches that this machine has lost, under the cloud's names. */
  holes(): Span[] {
    return spansOf(this.store.replication.holes().map((place) => toCloud(this.#forks, place)));
  }

  /** Takes the cloud's copies of those. */
  restore(batches: Batch[]): number {
    const copies = batches
      .filter((batch) => !isStandIn(batch))
      .map((batch) => ({ ...batch, ...toLocal(this.#forks, batch) }));
    if (copies.length > 0) this.store.log.merge(asFound(copies, this.store.randomId()));
    return copies.length;
  }

  /** Those that are held neither in their place nor as found. A void one matters only to a hole. */
  lacking(batches: Batch[]): Batch[] {
    const holes = this.holes();
    return batches.filter((batch) => {
      if (batch.voided) return isWithin(batch, holes);
      const { replica, seq } = toLocal(this.#forks, batch);
      const isInPlace = this.#table.find(replica, seq)?.request === batch.request;
      return !isInPlace && !this.store.log.applied(batch.request);
    });
  }

  /** The part of `held` that was restored. No journal can void it. */
  found(): VersionVector {
    const held = Object.entries(this.held());
    return Object.fromEntries(held.filter(([replica]) => replica.startsWith(FOUND_PREFIX)));
  }

  purged(): Set<string> {
    return new Set(this.store.replication.purged());
  }

  /** The batches that touch any of these memories. */
  placesOf(uids: string[]): Place[] {
    return this.store.replication.placesOf(uids).map((place) => toCloud(this.#forks, place));
  }
}
