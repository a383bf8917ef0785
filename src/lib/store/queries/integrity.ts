/** Checks the database, and what is derived from the log against the log. */
import { fold } from '../../model/fold';
import { isLineage } from '../../model/lineage';
import { filedUnder } from '../../model/project-records';
import type { Database } from '../db/database';
import { PACKED_BYTES } from '../indexes/vector-index';
import { entriesOf } from '../log/entries';
import type { Audit } from '../rows';
import type { Projects } from '../state/projects';
import type { Snapshot } from '../state/snapshot';

export class Integrity {
  constructor(
    private readonly db: Database,
    private readonly present: Snapshot,
    private readonly projects: Projects,
  ) {}

  audit(): Audit {
    const count = (from: string): number => this.db.value(`SELECT count(*) FROM ${from}`)!;
    return {
      integrity: this.db.column('PRAGMA integrity_check(20)').join('; '),
      memoriesWithoutText: count('memories WHERE text_id NOT IN (SELECT id FROM texts)'),
      textsWithoutKeywords: count('texts WHERE id NOT IN (SELECT rowid FROM words)'),
      badVectors: count(
        `vectors WHERE length(data) = 0 OR length(data) % ${PACKED_BYTES} OR text_id NOT IN (SELECT id FROM texts)`,
      ),
    };
  }

  /** All that the log or the tables know of. */
  uids(): string[] {
    return this.db.json(
      'SELECT json_group_array(uid) FROM (SELECT uid FROM change_uids UNION SELECT uid FROM memories)',
    );
  }

  isAsLogged(uid: string): boolean {
    const { db, present } = this;
    const { memory: logged, links, lineage } = fold(entriesOf(db, uid));
    const held = present.byUid(uid);
    if (!logged || !held) return !logged && !held;
    const rows = db.all<{ target: string; type: string }>(
      `SELECT target, type FROM links WHERE source = ?1
     UNION ALL SELECT target, type FROM lineage WHERE source = ?1 AND NOT derived`,
      uid,
    );
    return (
      held.content === logged.revisions.at(-1)!.content &&
      held.project === this.projects.current.nameOf(filedUnder(logged.filing)) &&
      (['tags', 'metadata', 'importance', 'pinned', 'sameAs'] as const).every(
        (field) => JSON.stringify(held[field]) === JSON.stringify(logged[field]),
      ) &&
      rows.length === links.size + lineage.size &&
      rows.every(({ target, type }) => (isLineage(type) ? lineage : links).get(target) === type)
    );
  }
}
