/** Derives from a memory's marks which of its words are outdated, and whether any are left. */
import { kindsOf, type Kinded } from '../../model/kind-of';
import { saysMoreThan, type Outdated } from '../../model/lineage';
import type { Database } from '../db/database';
import type { Tables } from './tables';

/** The memories that have a statement outdated by `uid`, or by any without one. */
export function outdatedBy(db: Database, { marks }: Tables, uid?: string): string[] {
  const all = `SELECT uid FROM ${marks} WHERE standing = 'outdated'`;
  const uids: string[] =
    uid === undefined ? db.column(all) : db.column(`${all} AND later = ?`, uid);
  return [...new Set(uids)];
}

/** As with a whole version, a memory in the trash outdates nothing. */
export function deriveOutdated(db: Database, tables: Tables, uid: string): void {
  const { memories, marks, lineage } = tables;
  const outdated = db.all<Outdated>(
    `SELECT k.text, k.start, k.later AS "by" FROM ${marks} k JOIN ${memories} n ON n.uid = k.later
     WHERE k.uid = ? AND k.standing = 'outdated' AND n.trashed_at IS NULL ORDER BY n.hlc, n.uid, k.start`,
    uid,
  );
  const inOrder = outdated.toSorted((a, b) => a.start - b.start);
  const row = db.value<string>(
    `SELECT json_object('content', t.content, 'tags', json(tags), 'metadata', json(metadata), 'pinned', pinned)
     FROM ${memories} m JOIN texts t ON t.id = text_id WHERE m.uid = ?`,
    uid,
  );
  const memory = row === undefined ? undefined : (JSON.parse(row) as Kinded);
  const isSpent = memory && outdated.length > 0 && !saysMoreThan(memory.content, outdated);
  // An earlier version is history as a whole.
  const kinds = memory ? kindsOf({ ...memory, outdated: isSpent ? [] : inOrder }) : ['fact'];
  db.run(
    `UPDATE ${memories} SET outdated = ?, kind = ?, kinds = ? WHERE uid = ?`,
    JSON.stringify(inOrder),
    kinds[0]!,
    JSON.stringify(kinds),
    uid,
  );
  db.run(`DELETE FROM ${lineage} WHERE source = ? AND derived`, uid);
  if (isSpent)
    db.run(
      `INSERT OR IGNORE INTO ${lineage} VALUES (?, ?, 'superseded_by', 1)`,
      uid,
      outdated.at(-1)!.by,
    );
}
