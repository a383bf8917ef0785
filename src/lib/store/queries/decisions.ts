/** Reads what absorb, and whoever overruled it, has decided. */
import type { Decision } from '../../model/payloads';
import type { Database } from '../db/database';
import { where, type Where } from '../db/sql';
import type { DecisionRow, Tally } from '../rows';
import { allOf, visibleTo } from './conditions';

export class Decisions {
  constructor(private readonly db: Database) {}

  byId(id: string): DecisionRow | undefined {
    return this.#read(where('id = ?', id))[0];
  }

  /** The newest first. With `uid`, only those that name that memory. */
  recent(project: string, uid: string | undefined, limit: number, offset: number): DecisionRow[] {
    const { sql, values } = allOf(visibleTo(project, 'd'), uid && naming(uid));
    return this.#read(where(`${sql} ORDER BY hlc DESC LIMIT ? OFFSET ?`, ...values, limit, offset));
  }

  /** Those that stand, came after `hlc` and name the memory, the newest first. */
  after(hlc: number, uid: string): DecisionRow[] {
    const { sql, values } = allOf(where('hlc > ? AND NOT undone', hlc), naming(uid));
    return this.#read(where(`${sql} ORDER BY hlc DESC`, ...values));
  }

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

  #read({ sql, values }: Where): DecisionRow[] {
    return this.db
      .all<Omit<DecisionRow, 'undone' | 'decision'> & { undone: number; body: string }>(
        `SELECT uid, project, hlc, at, undone, body FROM decisions d WHERE ${sql}`,
        ...values,
      )
      .map(({ undone, body, ...row }) => ({
        ...row,
        undone: Boolean(undone),
        decision: JSON.parse(body) as Decision,
      }));
  }
}

function naming(uid: string): Where {
  return where('d.uid = ? OR instr(d.body, ?)', uid, uid);
}
