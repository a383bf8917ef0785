/** When a snapshot is worth making, and what goes in it. */
import {
  batchSize,
  inChunks,
  vectorSize,
  type Batch,
  type VersionVector,
} from '../../shared/batch';
import type { Store } from '../../store/store';
import type { SnapshotPart } from '../../shared/backend';
import type { OutwardLog } from './outward-log';

/** Below this, reading the log itself is as quick. */
const LEAST_GROWTH = 200;
const GROWTH = 0.05;

/** `last` is the size of the cloud's snapshot, or 0. One is not replaced while texts lack vectors. */
export function isSnapshotDue(store: Store, last: number): boolean {
  if (store.replication.size() - last < Math.max(LEAST_GROWTH, GROWTH * last)) return false;
  return last === 0 || store.embeddings.missing(store.embeddings.active).length === 0;
}

export function* snapshotParts(
  store: Store,
  log: OutwardLog,
  vector: VersionVector,
): Generator<SnapshotPart> {
  function* all(): Generator<Batch> {
    for (const [replica, seq] of Object.entries(vector)) yield* log.batches(replica, 1, seq);
  }
  for (const batches of inChunks(all(), batchSize)) yield { batches, vectors: [] };
  for (const vectors of inChunks(store.embeddings.records(), vectorSize))
    yield { batches: [], vectors };
}
