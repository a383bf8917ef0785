/** Reads texts by their ids, without their memories. */
import type { Database } from '../db/database';
import { IN_LIST } from '../db/sql';
import { isCurrent } from '../state/tables';

export class Texts {
  constructor(private readonly db: Database) {}

  /** What the indexes hold of it. */
  indexed(textId: number): string {
    return this.db.value('SELECT coalesce(gist, content) FROM texts WHERE id = ?', textId) ?? '';
  }

  withTags(textId: number): string {
    return this.db.value(`SELECT content || ' ' || labels FROM texts WHERE id = ?`, textId) ?? '';
  }

  /** The text with this digest, among those that a memory has had. */
  revision(uid: string, hash: string): string | undefined {
    return this.db.value('SELECT content FROM texts WHERE uid = ? AND hash = ?', uid, hash);
  }

  /** The newest of these that hold `part` in any case, each with its tags. */
  containing(textIds: number[], part: string, limit: number): [textId: number, text: string][] {
    return this.db.json(
      `SELECT json_group_array(json_array(id, text)) FROM (
         SELECT id, coalesce(gist, content) || ' ' || labels AS text FROM texts
         WHERE id ${IN_LIST} AND instr(lower(text), ?) ORDER BY id DESC LIMIT ${limit})`,
      JSON.stringify(textIds),
      part.toLowerCase(),
    );
  }

  sizes(textIds: number[]): [textId: number, bytes: number][] {
    return this.db.json(
      `SELECT json_group_array(json_array(id, octet_length(content))) FROM texts WHERE id ${IN_LIST}`,
      JSON.stringify(textIds),
    );
  }

  starts(textIds: number[], chars: number): string[] {
    return this.db.json(
      `SELECT json_group_array(substr(content, 1, ${chars})) FROM texts WHERE id ${IN_LIST}`,
      JSON.stringify(textIds),
    );
  }

  /** The ids of some current texts, spread over the store's whole life. */
  sample(count: number): number[] {
    return this.db.json(
      `WITH RECURSIVE steps(step) AS (SELECT 0 UNION ALL SELECT step + 1 FROM steps WHERE step + 1 < ?1)
       SELECT json_group_array(id) FROM texts WHERE id IN (
         SELECT (SELECT text_id FROM memories m WHERE ${isCurrent('m')}
                 AND text_id > (SELECT max(id) FROM texts) * step / ?1 ORDER BY text_id LIMIT 1)
         FROM steps)`,
      count,
    );
  }
}
