/**
 * One round of sync: pull, raise conflicts, push, erase what was purged, and renew the snapshot.
 * Every step can be cut off and repeated. Pulling comes first, so purges apply before any upload.
 */
import { MemoraError } from '../../shared/errors';
import { batchSize, inChunks, type Batch, type VersionVector } from '../../shared/batch';
import type { Origin } from '../../store/log/change-log';
import type { Store } from '../../store/store';
import { DAMAGED, type Backend, type Snapshot } from '../../shared/backend';
import { raiseConflicts } from './conflicts';
import { isWithin, type Span } from '../../shared/spans';
import type { Moved } from '../../shared/sync';
import { OutwardLog, type HasJournal } from './outward-log';
import { ahead, lastAgreed, Progress, total } from './progress';
import { raiseReworded } from './reworded';
import { isSnapshotDue, snapshotParts } from './snapshots';

/** The replica that syncs. */
interface Synced {
  store: Store;
  duty: { lease?: string } | null;
  fixNumbers(): void;
}

export interface SyncerOptions {
  /** Names the vault, so that progress with another one is not taken for its own. */
  vault: string;
  hasJournal: HasJournal;
  /** Throws unless the storage still holds that vault, under the same secret. */
  confirm(): Promise<void>;
  /** Set once this replica may no longer write. */
  signal: { readonly aborted: boolean };
}

/** A pass is repeated when an upload finds its place taken, which only another upload can cause. */
const MAX_PASSES = 6;

const MINUTE_MS = 60_000;
/** How long after a purge a device that had not heard of it may still be uploading a snapshot. */
const LATE_UPLOAD_MS = 60 * MINUTE_MS;

const isDamage = (error: unknown): error is MemoraError =>
  error instanceof MemoraError && error.code === DAMAGED;

/** How many transactions the cloud lacks. It takes no network to tell. */
export function countUnsent(store: Store, hasJournal: HasJournal): number {
  return ahead(new OutwardLog(store, hasJournal).due(), lastAgreed(store));
}

export class Syncer {
  #log: OutwardLog;
  readonly #progress: Progress;
  /** The size of the cloud's snapshot, when last seen. */
  #snapshotSize = 0;
  #holesSought = false;
  #confirmedAt: number;
  /** When it last made sure that the snapshot holds nothing purged. */
  #lookedAt: number | undefined;
  #moved: Moved = { sent: 0, received: 0 };

  constructor(
    private readonly memora: Synced,
    private readonly cloud: Backend,
    private readonly options: SyncerOptions,
  ) {
    this.#log = new OutwardLog(memora.store, options.hasJournal);
    this.#progress = new Progress(memora.store, options.vault);
    this.#confirmedAt = memora.store.now();
  }

  /** `known` is the cloud's vector, if it was just seen. That saves asking, unless there is news to send. */
  async round(known?: VersionVector): Promise<Moved> {
    await this.memora.store.log.rebuild.finish();
    const { agreed } = this.#progress;
    const moved = (this.#moved = { sent: 0, received: 0 });
    // Without the journal, it cannot tell this machine's news from another's.
    const compares = this.options.hasJournal !== 'away';
    let [judged, renewed] = [!compares, false];
    this.#log = new OutwardLog(this.memora.store, this.options.hasJournal);
    if (known && (ahead(this.#log.due(), agreed) > 0 || ahead(agreed, known) > 0))
      known = undefined;

    for (let pass = 0; pass < MAX_PASSES; pass++, known = undefined) {
      const remote = known ?? (await this.cloud.vector());
      // What the cloud has lost is uploaded again, unless its owner has emptied it.
      if (ahead(agreed, remote) > 0) await this.#confirm();
      const held = this.#log.held();
      for (const [replica, seq] of Object.entries(agreed))
        agreed[replica] = Math.min(seq, remote[replica] ?? 0, held[replica] ?? 0);
      if (!(await this.#closeGaps())) continue;
      const damage = await this.#pull(remote);
      // What a new secret has sealed looks damaged too.
      if (damage) await this.#confirm();
      await this.#fillHoles();
      // The next pass sends the doubts, once the journal has taken them.
      if (compares && raiseConflicts(this.memora.store, this.#origin())) continue;
      // Erasing frees space, so a full quota must not keep it from running.
      const pushed = await this.#push(remote).finally(() => this.#sweep());
      if (!pushed) continue;
      if (damage) throw damage;
      if (!judged) {
        judged = true;
        if (await raiseReworded(this.memora.store, () => this.#origin())) continue;
      }
      // News wakes all devices at once. Its author goes first, and the others look in a later round.
      if (renewed || moved.received > 0 || !(await this.#renewSnapshot())) return moved;
      // The next pass brings any purge that came while the snapshot went up.
      renewed = true;
    }
    throw new MemoraError('sync_busy', 'Another device keeps uploading as this one.');
  }

  /** A device that meets a damaged batch reads the snapshot instead. */
  async putSnapshot(): Promise<void> {
    if (!(await this.#replaceSnapshot()))
      throw new MemoraError('sync_busy', 'Another device has just uploaded a snapshot.');
  }

  /** The old one may be the only sound copy of a batch, so all that it has goes into the new one. */
  async #replaceSnapshot(): Promise<boolean> {
    const { store } = this.memora;
    const { agreed } = this.#progress;
    await this.#confirm();
    for await (const batches of this.cloud.salvage()) {
      const last = { ...agreed };
      const next = batches.filter(
        ({ replica, seq }) => seq === (last[replica] ?? 0) + 1 && (last[replica] = seq),
      );
      if (next.length > 0) this.#take(next);
      this.#restore(this.#log.lacking(batches));
    }
    const vector = { ...agreed, ...this.#log.found() };
    const info = { vector, size: store.replication.size(), purged: [...this.#log.purged()] };
    return this.cloud.putSnapshot(info, snapshotParts(store, this.#log, vector));
  }

  /** Gives the damage, if a replica could not be read to its end. The others are still read. */
  async #pull(remote: VersionVector): Promise<MemoraError | undefined> {
    const { agreed } = this.#progress;
    const lacking = (vector: VersionVector): number => ahead(vector, this.#log.held());
    if (total(agreed) === 0 && lacking(remote) > 0)
      await this.#takeSnapshot(({ vector }) => lacking(vector) > total(vector) / 10);

    let damage: MemoraError | undefined;
    for (const [replica, last] of Object.entries(remote)) {
      const read = (): Promise<void> => this.#pullReplica(replica, last);
      try {
        await read().catch(async (error: unknown) => {
          const covers = ({ vector }: Snapshot): boolean =>
            (vector[replica] ?? 0) > (agreed[replica] ?? 0);
          if (!isDamage(error) || !(await this.#takeSnapshot(covers))) throw error;
          await read();
        });
      } catch (error) {
        if (!isDamage(error)) throw error;
        damage ??= error;
      }
    }
    return damage;
  }

  async #pullReplica(replica: string, last: number): Promise<void> {
    const { agreed, swept } = this.#progress;
    // Batches that came through the journal need no second reading if the last of them is the same.
    const tip = Math.min(last, this.#log.held()[replica] ?? 0);
    if (tip > (agreed[replica] ?? 0) + 1) {
      for await (const batches of this.cloud.read(replica, tip, tip)) {
        if (!this.#log.matches(batches[0]!)) continue;
        // Unread, they may still hold there what is erased here.
        if (swept.size > 0) {
          const unread = [...this.#log.batches(replica, (agreed[replica] ?? 0) + 1, tip)];
          this.#progress.sweepAgain(unread.flatMap(({ changes }) => changes));
        }
        this.#take(batches);
      }
    }
    for await (const batches of this.cloud.read(replica, (agreed[replica] ?? 0) + 1, last))
      this.#take(batches);
  }

  /** Once, since only this machine uploads its batches, and it has none but the stand-ins. */
  async #fillHoles(): Promise<void> {
    if (this.#holesSought) return;
    let isAnyUnread = false;
    for (const { replica, from, to } of this.#log.holes()) {
      const last = Math.min(to, this.#progress.agreed[replica] ?? 0);
      isAnyUnread ||= last < to;
      try {
        for await (const batches of this.cloud.read(replica, from, last)) this.#restore(batches);
      } catch (error) {
        if (!isDamage(error)) throw error;
        isAnyUnread = true;
      }
    }
    if (isAnyUnread) {
      const holes = this.#log.holes();
      await this.#takeSnapshot(
        ({ vector }) => holes.some(({ replica, from }) => from <= (vector[replica] ?? 0)),
        (batches) => this.#restore(batches.filter((batch) => isWithin(batch, holes))),
      );
    }
    this.#holesSought = true;
  }

  #restore(batches: Batch[]): void {
    this.#checkDuty();
    this.#moved.received += this.#log.restore(batches);
    this.memora.fixNumbers();
  }

  /** A damaged snapshot is passed over, since the log itself holds everything. */
  async #takeSnapshot(
    isWanted: (snapshot: Snapshot) => boolean,
    take = (batches: Batch[]): void => this.#take(batches),
  ): Promise<boolean> {
    const { embeddings } = this.memora.store;
    try {
      const snapshot = await this.cloud.getSnapshot();
      if (!snapshot || !isWanted(snapshot)) return false;
      for await (const { batches, vectors } of snapshot.parts()) {
        take(batches);
        embeddings.receive(vectors);
        embeddings.onVectors(vectors);
      }
      return true;
    } catch (error) {
      if (isDamage(error)) return false;
      throw error;
    }
  }

  #take(batches: Batch[]): void {
    this.#checkDuty();
    const { agreed } = this.#progress;
    // A device that had not heard of a purge may have uploaded the text after it was erased.
    const changes = batches.flatMap((batch) => batch.changes);
    this.#progress.sweepAgain(changes.filter(({ payload }) => payload !== null));
    this.#moved.received += this.#log.take(batches);
    this.memora.fixNumbers();
    for (const { replica, seq } of batches) agreed[replica] = Math.max(seq, agreed[replica] ?? 0);
    this.#progress.save();
  }

  #origin(): Origin {
    this.#checkDuty();
    const { store, duty } = this.memora;
    return { request: store.randomId(), tool: 'sync', lease: duty?.lease };
  }

  /** False if a place was taken. */
  async #push(remote: VersionVector): Promise<boolean> {
    const { agreed } = this.#progress;
    for (const [replica, last] of Object.entries(this.#log.due())) {
      const from = (agreed[replica] ?? 0) + 1;
      if (from <= (remote[replica] ?? 0)) continue;
      const agree = (seq: number): void => {
        agreed[replica] = seq;
        this.#progress.save();
      };
      if (!(await this.#upload({ replica, from, to: last }, agree))) return false;
    }
    return true;
  }

  /** An upload that outlived the emptying of the storage stands there without what came before it. */
  async #closeGaps(): Promise<boolean> {
    for (const [replica, last] of Object.entries(this.cloud.leftover)) {
      const to = Math.min(last, this.#log.due()[replica] ?? 0);
      if (to <= (this.#progress.agreed[replica] ?? 0)) continue;
      for await (const gap of this.cloud.gaps(replica, to))
        if (!(await this.#upload(gap))) return false;
    }
    return true;
  }

  async #upload({ replica, from, to }: Span, onStored?: (seq: number) => void): Promise<boolean> {
    for (const batches of inChunks(this.#log.batches(replica, from, to), batchSize)) {
      if (Math.abs(this.memora.store.now() - this.#confirmedAt) > MINUTE_MS) await this.#confirm();
      if (!(await this.cloud.append(batches))) return false;
      // It counts only if the storage was not emptied while it was on its way.
      await this.#confirm();
      this.#moved.sent += batches.length;
      onStored?.(batches.at(-1)!.seq);
    }
    return true;
  }

  /** Every device erases for every purge, so that none depends on another to finish. */
  async #sweep(): Promise<void> {
    const { agreed, swept } = this.#progress;
    const purged = this.#log.purged();
    const due = [...purged].filter((uid) => !swept.has(uid));
    if (due.length === 0) return this.#lookAgain(purged);
    await this.#confirm();
    const places = this.#log
      .placesOf(due)
      .filter(({ replica, seq }) => seq <= (agreed[replica] ?? 0));
    await this.cloud.erase(places, purged, (replica, from, to) =>
      to <= (agreed[replica] ?? 0) ? [...this.#log.batches(replica, from, to)] : undefined,
    );
    for (const uid of due) swept.add(uid);
    this.#progress.sweptAt = this.#lookedAt = this.memora.store.now();
    this.#progress.save();
    this.#snapshotSize = 0;
  }

  /** The maker of a late snapshot may be gone before it hears of the purge. The looks grow rarer. */
  async #lookAgain(purged: Set<string>): Promise<void> {
    const [now, last, { sweptAt }] = [this.memora.store.now(), this.#lookedAt, this.#progress];
    if (sweptAt === undefined) return;
    if (last !== undefined && now - last < Math.max(MINUTE_MS, last - sweptAt)) return;
    await this.#confirm();
    await this.cloud.erase([], purged);
    this.#lookedAt = now;
    if (Math.abs(now - sweptAt) > LATE_UPLOAD_MS) this.#progress.sweptAt = undefined;
    this.#progress.save();
  }

  /** Whether it uploaded one, even if another device's came first. */
  async #renewSnapshot(): Promise<boolean> {
    const isDue = (): boolean => isSnapshotDue(this.memora.store, this.#snapshotSize);
    if (!isDue()) return false;
    // Another device may have been quicker.
    this.#snapshotSize = (await this.cloud.getSnapshot())?.size ?? 0;
    if (!isDue()) return false;
    await this.#replaceSnapshot();
    return true;
  }

  async #confirm(): Promise<void> {
    await this.options.confirm();
    this.#confirmedAt = this.memora.store.now();
  }

  #checkDuty(): void {
    if (this.options.signal.aborted) throw new MemoraError('cancelled', 'Sync was stopped.');
  }
}
