/** Derives from a memory's marks which of its words are outdated, and whether any are left. */
import { saysMoreThan, type Outdated } from '../../model/lineage';
import type { Database } from '../db/database';
import type { Tables } from './tables';

/** The memories that have a statement outdated by `uid`, or by any without one. */
export function outdatedBy(db: Database, { marks }: Tables, uid?: string): string[] {
  const all = `SELECT DISTINCT uid FROM ${marks} WHERE standing = 'outdated'`;
  return uid === undefined ? db.column(all) : db.column(`${all} AND later = ?`, uid);
}

/** As with a whole version, a memory in the trash outdates nothing. */
export function deriveOutdated(db: Database, tables: Tables, uid: string): void {
  const { memories, marks, lineage } = tables;
  const outdated = db.all<Outdated>(
    `SELECT k.text, k.start, k.later AS "by" FROM ${marks} k JOIN ${memories} n ON n.uid = k.later
     WHERE k.uid = ? AND k.standing = 'outdated' AND n.trashed_at IS NULL ORDER BY n.hlc, n.uid, k.start`,
    uid,
  );
  const content = db.value<string>(
    `UPDATE ${memories} SET outdated = ? WHERE uid = ?
     RETURNING (SELECT content FROM texts WHERE id = text_id)`,
    JSON.stringify(outdated.toSorted((a, b) => a.start - b.start)),
    uid,
  );
  db.run(`DELETE FROM ${lineage} WHERE source = ? AND derived`, uid);
  const last = outdated.at(-1);
  if (last && content !== undefined && !saysMoreThan(content, outdated))
    db.run(`INSERT OR IGNORE INTO ${lineage} VALUES (?, ?, 'superseded_by', 1)`, uid, last.by);
}
