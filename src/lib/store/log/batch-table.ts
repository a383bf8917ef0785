/** Batches as rows. Only `ChangeLog` writes through this. */
import type { Database } from '../db/database';
import { damagedStore } from '../errors';
import type { BatchRow } from '../rows';
import { FORMAT_VERSION, REPLY_LIFETIME_MS, toVoid, withoutReply } from '../../shared/batch';
import type { Batch, Change, VersionVector } from '../../shared/batch';
import type { Span } from '../../shared/spans';

export class BatchTable {
  constructor(private readonly db: Database) {}

  find(replica: string, seq: number): BatchRow | undefined {
    return this.db.get<BatchRow>(
      'SELECT id, request, voided, journalled FROM batches WHERE replica = ? AND seq = ?',
      replica,
      seq,
    );
  }

  lastSeq(replica: string): number {
    return this.db.value<number>('SELECT max(seq) FROM batches WHERE replica = ?', replica) ?? 0;
  }

  /** Takes a row for a batch, so that its changes can be added one by one. */
  open(batch: Batch, journalled: boolean): number {
    return this.db.value<number>(
      `INSERT INTO batches (replica, seq, v, hlc, at, request, voided, journalled, head)
       VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING id`,
      batch.replica,
      batch.seq,
      batch.v,
      batch.hlc,
      batch.at,
      batch.request,
      Number(batch.voided === true),
      Number(journalled),
      headOf(batch),
    )!;
  }

  addChange(id: number, { uids, payload }: Change): void {
    const change = this.db.insert(
      'INSERT INTO changes (batch, uids, payload) VALUES (?, ?, ?)',
      id,
      JSON.stringify(uids),
      payload,
    );
    for (const uid of uids) {
      this.db.run('INSERT OR IGNORE INTO change_uids VALUES (?, ?)', uid, change);
    }
  }

  /** The same for a whole batch, in two statements. */
  addChanges(id: number, changes: Change[]): void {
    if (changes.length < 2) return changes.forEach((change) => this.addChange(id, change));
    this.db.run(
      `INSERT INTO changes (batch, uids, payload) SELECT ?, value -> 0, value ->> 1 FROM json_each(?)`,
      id,
      JSON.stringify(changes.map(({ uids, payload }) => [uids, payload])),
    );
    this.db.run(
      `INSERT OR IGNORE INTO change_uids
       SELECT named.value, c.id FROM changes c, json_each(c.uids) named WHERE c.batch = ?`,
      id,
    );
  }

  setHead(id: number, batch: Batch): void {
    this.db.run('UPDATE batches SET head = ? WHERE id = ?', headOf(batch), id);
  }

  keepReply(batch: Batch, now: number): void {
    if (batch.local?.reply === undefined || batch.at < now - REPLY_LIFETIME_MS) return;
    this.db.run(
      'INSERT OR REPLACE INTO replies VALUES (?, ?, ?)',
      batch.request,
      batch.at,
      batch.local.reply,
    );
  }

  /** From now on the batch is sent without its lease: it stands in any journal that it refills. */
  markJournalled(id: number): void {
    this.db.run(
      `UPDATE batches SET journalled = 1, head = json_remove(head, '$.local.lease') WHERE id = ?`,
      id,
    );
  }

  makeVoid(id: number): void {
    const batch = this.read(id);
    this.setHead(id, toVoid(batch));
    this.db.run('UPDATE batches SET voided = 1 WHERE id = ?', id);
    this.db.run('UPDATE changes SET payload = NULL WHERE batch = ?', id);
    this.db.run(
      `DELETE FROM replies WHERE request = ?1
       AND NOT EXISTS (SELECT 1 FROM batches WHERE request = ?1 AND NOT voided)`,
      batch.request,
    );
  }

  read(id: number): Batch {
    const row = this.db.get<{ replica: string; seq: number; head: string; reply: string | null }>(
      'SELECT replica, seq, head, reply FROM batches LEFT JOIN replies USING (request) WHERE id = ?',
      id,
    )!;
    const changes = this.db
      .all<{ uids: string; payload: string | null }>(
        'SELECT uids, payload FROM changes WHERE batch = ? ORDER BY id',
        id,
      )
      .map(({ uids, payload }) => ({ uids: JSON.parse(uids) as string[], payload }));
    const head = JSON.parse(row.head) as Batch;
    const local = row.reply && !head.voided ? { ...head.local, reply: row.reply } : head.local;
    return { ...head, replica: row.replica, seq: row.seq, changes, local };
  }

  /** SQLite has no checksums, and a garbled batch would break every replica that takes it. */
  readSound(id: number): Batch {
    try {
      const batch = this.read(id);
      if (batch.v <= FORMAT_VERSION)
        for (const { payload } of batch.changes) if (payload !== null) JSON.parse(payload);
      return batch;
    } catch (error) {
      throw error instanceof SyntaxError ? damagedStore() : error;
    }
  }

  idsWithin(spans: Span[]): number[] {
    const sql = 'SELECT id FROM batches WHERE replica = ? AND seq BETWEEN ? AND ?';
    return spans
      .flatMap(({ replica, from, to }) => this.db.column<number>(sql, replica, from, to))
      .sort((a, b) => a - b);
  }

  /** Hops from replica to replica in the index, so its time does not grow with the log. */
  vector(): VersionVector {
    return this.db.json<VersionVector>(
      `WITH RECURSIVE names (name) AS (
         SELECT min(replica) FROM batches UNION ALL
         SELECT (SELECT min(replica) FROM batches WHERE replica > name) FROM names WHERE name NOT NULL)
       SELECT json_group_object(name, (SELECT max(seq) FROM batches WHERE replica = name))
       FROM names WHERE name NOT NULL`,
    );
  }

  /** What this replica knows the journal to hold, and with `orWillTake` also what it cannot void. */
  journalledVector(orWillTake = false): VersionVector {
    const vector = this.vector();
    const waiting = this.db.all<{ replica: string; seq: number }>(
      `SELECT replica, min(seq) AS seq FROM batches
       WHERE NOT journalled AND (NOT ? OR head -> '$.local.lease' NOT NULL) GROUP BY +replica`,
      Number(orWillTake),
    );
    for (const { replica, seq } of waiting) vector[replica] = Math.min(vector[replica]!, seq - 1);
    return vector;
  }

  idsAfter(vector: VersionVector): number[] {
    return Object.keys(this.vector())
      .flatMap((replica) =>
        this.db.column<number>(
          'SELECT id FROM batches WHERE replica = ? AND seq > ?',
          replica,
          vector[replica] ?? 0,
        ),
      )
      .sort((a, b) => a - b);
  }
}

function headOf(batch: Batch): string {
  return JSON.stringify({
    ...withoutReply(batch),
    replica: undefined,
    seq: undefined,
    changes: undefined,
  });
}
