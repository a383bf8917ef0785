import type { Change, VersionVector } from '../../shared/batch';
import type { Store } from '../../store/store';

/** How far this replica has got with one vault. Losing it costs only some reading. */
export class Progress {
  /** The batches that are known to be the same here and in the cloud. */
  readonly agreed: VersionVector;
  /** The purged memories that this replica has seen to be erased from the cloud. */
  readonly swept: Set<string>;
  /** When the last of them was, for as long as a late snapshot may bring its text back. */
  sweptAt: number | undefined;

  constructor(
    private readonly store: Store,
    private readonly vault: string,
  ) {
    const saved = store.local('sync');
    const { agreed = {}, swept = [], sweptAt } = saved?.vault === vault ? saved : {};
    this.agreed = agreed;
    this.swept = new Set(swept);
    this.sweptAt = sweptAt;
  }

  /** The cloud may hold the payloads of these changes, whatever was erased there before. */
  sweepAgain(changes: Change[]): void {
    for (const { uids } of changes) for (const uid of uids) this.swept.delete(uid);
    this.save();
  }

  save(): void {
    const { vault, agreed, swept, sweptAt } = this;
    this.store.setLocal('sync', { vault, agreed, swept: [...swept], sweptAt });
  }
}

/** With whichever vault this replica last met. */
export function lastAgreed(store: Store): VersionVector {
  return store.local('sync')?.agreed ?? {};
}

export function total(vector: VersionVector): number {
  return Object.values(vector).reduce((sum, seq) => sum + seq, 0);
}

/** How many batches `vector` has that `other` lacks. */
export function ahead(vector: VersionVector, other: VersionVector): number {
  return Object.entries(vector).reduce(
    (sum, [replica, seq]) => sum + Math.max(0, seq - (other[replica] ?? 0)),
    0,
  );
}
