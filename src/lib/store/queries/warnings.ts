import type { Warned } from '../../shared/batch';
import type { Database } from '../db/database';

/** The warnings that the local parts of batches record. */
export class Warnings {
  constructor(private readonly db: Database) {}

  /** The newest first. */
  since(time: number): (Warned & { at: number })[] {
    return this.db.json(
      `SELECT json_group_array(json_set(head -> '$.local.warned', '$.at', at) ORDER BY at DESC, id DESC)
       FROM batches WHERE at >= ? AND instr(head, '"warned":') AND head -> '$.local.warned' NOT NULL`,
      time,
    );
  }
}
