/** Reads what absorb, and whoever overruled it, has decided. */
import type { Database } from '../db/database';
import type { Tally } from '../rows';

export class Decisions {
  constructor(private readonly db: Database) {}

  isUndone(id: string): boolean {
    return this.db.has('SELECT 1 FROM decisions WHERE id = ? AND undone', id);
  }

  /** Whether a memory is out of view because it was merged, and not because it became untrue. */
  wasMerged(uid: string): boolean {
    return this.db.has(
      `SELECT 1 FROM lineage l JOIN decisions d ON d.uid = l.target
       WHERE l.source = ?1 AND l.type = 'superseded_by' AND NOT d.undone
         AND d.body ->> 'action' = 'merged' AND d.body ->> '$.targets[0].uid' = ?1`,
      uid,
    );
  }

  skippedTexts(project: string): string[] {
    return this.db.column(
      `SELECT body ->> '$.skipped.content' AS text FROM decisions WHERE project = ? AND text IS NOT NULL`,
      project,
    );
  }

  /** How often absorb gave each label, the commonest first. */
  labels(): Tally {
    return this.db.all(
      `SELECT body ->> 'label' AS name, count(*) AS count FROM decisions
       WHERE body ->> 'action' NOT IN ('settled', 'merged') GROUP BY name ORDER BY count DESC, name`,
    );
  }
}
