import type { Database } from '../db/database';
import { BRANCH_NAME, where, type Where } from '../db/sql';
import { retiredOnBranches } from '../state/apart';
import { PRESENT } from '../state/tables';

/** `work` is a `Work` as it is stored. */
export const learntIn = (work: string): Where => where('m.branch = ?', work);

/** Without a name, on any. */
export const onBranch = (name?: string): Where =>
  name === undefined
    ? where('m.branch IS NOT NULL')
    : where(`m.branch IS NOT NULL AND ${BRANCH_NAME} = ?`, name);

type Works = { work: string; project: string }[];

export class Branches {
  #held: { revision: number; retiring: Works; followed: Works } | undefined;

  constructor(private readonly db: Database) {}

  /** The work on branches whose notes retire something that holds elsewhere. Most stores have none. */
  retiring(): Works {
    return this.#read().retiring;
  }

  /** That, and work which retires a note of its own branch: that note may land before it does. */
  followed(): Works {
    return this.#read().followed;
  }

  #read(): Record<'retiring' | 'followed', Works> {
    const { revision } = this.db;
    if (this.#held?.revision !== revision) {
      const works = (alsoWithin: boolean): Works =>
        this.db.all(
          `SELECT DISTINCT work, project FROM (${retiredOnBranches(PRESENT, alsoWithin)}) ORDER BY work`,
        );
      const followed = works(true);
      this.#held = { revision, followed, retiring: followed.length > 0 ? works(false) : [] };
    }
    return this.#held;
  }
}
