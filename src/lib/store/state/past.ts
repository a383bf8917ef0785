import type { Database } from '../db/database';
import { entriesOf } from '../log/entries';
import { digest } from '../../shared/digest';
import { Chains } from './chains';
import { followRoots } from './document-parts';
import { fold } from '../../model/fold';
import { deriveOutdated, outdatedBy } from './outdating';
import { writeRows } from './projection';
import type { Tables } from './tables';

const PAST: Tables = {
  memories: 'past_memories',
  links: 'past_links',
  lineage: 'past_lineage',
  edges: 'past_edges',
  marks: 'past_marks',
  doubts: 'past_doubts',
};

/**
 * Builds the state at `time` in temporary tables: a copy of the present, with every memory that has
 * changed since folded again up to then. The next call overwrites it, so read without awaiting.
 */
export function pastTables(db: Database, time: number): Tables {
  db.exec(`
    CREATE TEMP TABLE IF NOT EXISTS past_memories AS SELECT * FROM memories WHERE 0;
    CREATE TEMP TABLE IF NOT EXISTS past_links AS SELECT * FROM links WHERE 0;
    CREATE TEMP TABLE IF NOT EXISTS past_doubts AS SELECT * FROM doubts WHERE 0;
    CREATE TEMP TABLE IF NOT EXISTS past_lineage AS SELECT * FROM lineage WHERE 0;
    CREATE TEMP TABLE IF NOT EXISTS past_marks AS SELECT * FROM marks WHERE 0;
    CREATE TEMP VIEW IF NOT EXISTS past_edges AS
      SELECT source, target, type FROM past_links UNION ALL SELECT source, target, type FROM past_lineage;
    CREATE UNIQUE INDEX IF NOT EXISTS past_older ON past_lineage (source, target);
    CREATE INDEX IF NOT EXISTS past_successor ON past_lineage (target);
    CREATE INDEX IF NOT EXISTS past_marked ON past_marks (uid);
    CREATE INDEX IF NOT EXISTS past_uid ON past_memories (uid);
    CREATE INDEX IF NOT EXISTS past_text ON past_memories (text_id);
    CREATE INDEX IF NOT EXISTS past_source ON past_links (source);
    CREATE INDEX IF NOT EXISTS past_target ON past_links (target);
    CREATE INDEX IF NOT EXISTS past_newer ON past_doubts (newer);`);
  return db.transaction(() => {
    db.exec(`
      DELETE FROM past_memories; DELETE FROM past_links; DELETE FROM past_doubts;
      DELETE FROM past_lineage; DELETE FROM past_marks;
      INSERT INTO past_lineage SELECT * FROM lineage;
      INSERT INTO past_marks SELECT * FROM marks;
      INSERT INTO past_links SELECT * FROM links;
      INSERT INTO past_doubts SELECT * FROM doubts;`);
    db.run('INSERT INTO past_memories SELECT * FROM memories WHERE created_at <= ?', time);

    const changed = db.all<{ uid: string; number: number; provisional: number }>(
      `SELECT uid, number, provisional FROM past_memories WHERE uid IN
         (SELECT c.uids ->> 0 FROM batches b JOIN changes c ON c.batch = b.id WHERE b.at > ?)`,
      time,
    );
    for (const { uid, ...place } of changed) {
      const entries = entriesOf(db, uid);
      // What was imported later counts from the date that it was first written.
      const born = entries.find(({ payload }) => payload.kind === 'create');
      const state = fold(entries.filter((entry) => entry.at <= time || entry.hlc === born?.hlc));
      const hash = digest(state.memory?.revisions.at(-1)?.content ?? '');
      const textId = db.value<number>('SELECT id FROM texts WHERE uid = ? AND hash = ?', uid, hash);
      writeRows(db, PAST, uid, state, { ...place, textId: textId ?? null });
    }

    for (const uid of outdatedBy(db, PAST)) deriveOutdated(db, PAST, uid);
    const chained = db.column<string>(
      `SELECT uid FROM past_memories
       WHERE (superseded AND part_of IS NULL) OR uid IN (SELECT source FROM past_lineage WHERE type = 'superseded_by')`,
    );
    new Chains(db, PAST).mark(chained);
    followRoots(db, PAST);
    return PAST;
  });
}
