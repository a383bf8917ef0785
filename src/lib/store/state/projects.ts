/** The project records, and the present name of each memory's project. */
import { ProjectRecords, PROJECTS_UID, type ProjectChange } from '../../model/project-records';
import { digest } from '../../shared/digest';
import type { Database } from '../db/database';
import { entriesOf } from '../log/entries';

/** SQL: what the project whose id is bound here is called today. */
export const PROJECT_NAME = `(SELECT coalesce(n.project, given.id)
  FROM (SELECT ? AS id) given LEFT JOIN project_names n ON n.name = given.id)`;

export class Projects {
  #cached: { stamp: string | undefined; records: ProjectRecords } | undefined;

  constructor(private readonly db: Database) {}

  /** The stamp is in the database, so that it follows a rollback. */
  get current(): ProjectRecords {
    const stamp = this.db.meta('projects');
    if (!this.#cached || this.#cached.stamp !== stamp)
      this.#cached = { stamp, records: new ProjectRecords(this.#changes()) };
    return this.#cached.records;
  }

  /** Whether the name leads to a record, or to any memory, be it in the trash. */
  isTaken(name: string): boolean {
    const { current, db } = this;
    return (
      current.records.has(current.ownerOf(name)) ||
      db.has('SELECT 1 FROM memories WHERE project_id = ? LIMIT 1', name)
    );
  }

  /** Whether the first release has stored a memory under this name since that time. */
  wasNamedSince(name: string, time: number): boolean {
    return this.db.has(
      'SELECT 1 FROM memories WHERE project_id = ? AND by_name AND created_at >= ? LIMIT 1',
      name,
      time,
    );
  }

  /** The memories of either project that one of the other replaces, whole or in part. */
  replacedAcross(a: string, b: string, limit: number): { id: number; by: number }[] {
    return this.db.all(
      `SELECT o.number AS id, n.number AS "by" FROM (
         SELECT source, target FROM lineage WHERE type = 'superseded_by'
         UNION SELECT uid, later FROM marks WHERE standing = 'outdated'
         UNION SELECT uid, same_as FROM memories WHERE same_as IS NOT NULL)
       JOIN memories o ON o.uid = source JOIN memories n ON n.uid = target
       WHERE (o.project, n.project) IN (VALUES (?1, ?2), (?2, ?1)) ORDER BY o.number LIMIT ?3`,
      a,
      b,
      limit,
    );
  }

  /** Folds the records again, and renames the rows whose project has another name now. */
  refresh(): void {
    const { db } = this;
    db.setMeta('projects', digest(JSON.stringify(this.#changes())));
    const { current } = this;
    const held = new Map(
      db.json<[string, string][]>(
        'SELECT json_group_array(json_array(name, project)) FROM project_names',
      ),
    );
    const changed = [...new Set([...held.keys(), ...current.names])]
      .map((name) => [name, current.nameOf(name)] as const)
      .filter(([name, project]) => project !== (held.get(name) ?? name));

    // Memories that join others have new neighbours.
    for (const [name, project] of changed) {
      db.run(
        `DELETE FROM nearest WHERE text_id IN (SELECT text_id FROM memories WHERE project_id = ?)
           AND EXISTS (SELECT 1 FROM memories WHERE project = ?)`,
        name,
        project,
      );
    }
    for (const [name, project] of changed) {
      db.run('INSERT OR REPLACE INTO project_names VALUES (?, ?)', name, project);
      for (const table of ['memories', 'decisions'])
        db.run(`UPDATE ${table} SET project = ? WHERE project_id = ?`, project, name);
    }
  }

  #changes(): ProjectChange[] {
    return entriesOf(this.db, PROJECTS_UID).flatMap(({ payload }) =>
      payload.kind === 'project' ? payload : [],
    );
  }
}
