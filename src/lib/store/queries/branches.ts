import type { Database } from '../db/database';
import { where, type Where } from '../db/sql';
import { retiredOnBranches } from '../state/apart';
import { PRESENT } from '../state/tables';

/** `work` is a `Work` as it is stored. */
export const learntIn = (work: string): Where => where('m.branch = ?', work);

export class Branches {
  #held: { revision: number; works: { work: string; project: string }[] } | undefined;

  constructor(private readonly db: Database) {}

  /** The work on branches whose notes retire something that holds elsewhere. Most stores have none. */
  retiring(): { work: string; project: string }[] {
    const { revision } = this.db;
    if (this.#held?.revision !== revision) {
      const sql = `SELECT DISTINCT work, project FROM (${retiredOnBranches(PRESENT)}) ORDER BY work`;
      this.#held = { revision, works: this.db.all(sql) };
    }
    return this.#held.works;
  }
}
