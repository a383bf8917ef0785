import { WORDING_VERSION } from '../../model/wording';
import { FORMAT_VERSION } from '../../shared/batch';
import { pause } from '../../shared/pause';
import { RULES_VERSION } from '../../text/redact';
import type { Database } from '../db/database';
import { clearWords } from './texts';

/**
 * Raise this whenever the same log would give other derived rows: for a new kind of change, a new
 * derived table or column, or another way to fold or to index words. Every store then rebuilds them.
 */
const PROJECTION_VERSION = 5;

/** A new format of the log lets a build read batches that the last one only kept. New rules mask more, and new classifiers tell other kinds. */
const VERSION = `${FORMAT_VERSION}.${PROJECTION_VERSION}.${RULES_VERSION}.${WORDING_VERSION}`;
const KEY = 'projection';
const CHANGES_PER_STEP = 500;

interface Progress {
  version: string;
  /** The last change that has been gone through. Absent once all have. */
  after?: number;
}

/**
 * Makes the derived tables afresh from the log, if another version made them. It folds one memory
 * after another in place, so numbers, text ids and with them the vectors stay. Each step commits with
 * its position, so a kill costs one step. Batches may be received meanwhile, but nothing may be read.
 */
export class Rebuild {
  #after: number | undefined;
  #running: Promise<void> | undefined;

  constructor(
    private readonly db: Database,
    /** Folds these memories again, and does `also` in the same transaction. */
    private readonly refold: (uids: string[], also: () => void) => void,
  ) {
    const held = JSON.parse(db.meta(KEY) ?? 'null') as Progress | null;
    if (held?.version === VERSION) this.#after = held.after;
    else {
      this.#after = this.#last() > 0 ? 0 : undefined;
      db.transaction(() => {
        clearWords(db);
        this.#save(this.#after);
      });
    }
  }

  /** How far it has got, from 0 to 99. Null when the tables are up to date. */
  get percent(): number | null {
    return this.#after === undefined ? null : Math.floor((100 * this.#after) / this.#last());
  }

  /** Runs the steps that are left. After a failure, such as a full disk, the next call goes on. */
  finish(): Promise<void> {
    const run = async (): Promise<void> => {
      while (this.step()) await pause();
    };
    return (this.#running ??= run().finally(() => (this.#running = undefined)));
  }

  /** False when nothing is left. */
  step(): boolean {
    if (this.#after === undefined) return false;
    const upTo = this.#after + CHANGES_PER_STEP;
    // Each memory at the first change that names it.
    const uids = this.db.json<string[]>(
      `SELECT json_group_array(named.value) FROM changes c, json_each(c.uids) named
       WHERE c.id > ? AND c.id <= ? AND c.id = (SELECT min(change) FROM change_uids WHERE uid = named.value)`,
      this.#after,
      upTo,
    );
    const after = upTo < this.#last() ? upTo : undefined;
    this.refold(uids, () => this.#save(after));
    this.#after = after;
    return after !== undefined;
  }

  #last(): number {
    return this.db.value('SELECT max(id) FROM changes') ?? 0;
  }

  #save(after: number | undefined): void {
    this.db.setMeta(KEY, JSON.stringify({ version: VERSION, after } satisfies Progress));
  }
}
