import type { Database } from '../../store/db/database';
import type { Change, VersionVector } from '../../shared/batch';

const KEY = 'sync';

interface Saved {
  vault: string;
  agreed: VersionVector;
  swept: string[];
}

/** How far this replica has got with one vault. Losing it costs only some reading. */
export class Progress {
  /** The batches that are known to be the same here and in the cloud. */
  readonly agreed: VersionVector;
  /** The purged memories that this replica has seen to be erased from the cloud. */
  readonly swept: Set<string>;
  #saved: string | undefined;

  constructor(
    private readonly db: Database,
    private readonly vault: string,
  ) {
    this.#saved = db.meta(KEY);
    const saved = JSON.parse(this.#saved ?? 'null') as Saved | null;
    const { agreed = {}, swept = [] } = saved?.vault === vault ? saved : {};
    this.agreed = agreed;
    this.swept = new Set(swept);
  }

  /** The cloud may hold the payloads of these changes, whatever was erased there before. */
  sweepAgain(changes: Change[]): void {
    for (const { uids } of changes) for (const uid of uids) this.swept.delete(uid);
    this.save();
  }

  save(): void {
    const { vault, agreed, swept } = this;
    const json = JSON.stringify({ vault, agreed, swept: [...swept] } satisfies Saved);
    if (json !== this.#saved) this.db.setMeta(KEY, json);
    this.#saved = json;
  }
}

/** With whichever vault this replica last met. */
export function lastAgreed(db: Database): VersionVector {
  return (JSON.parse(db.meta(KEY) ?? 'null') as Saved | null)?.agreed ?? {};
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
