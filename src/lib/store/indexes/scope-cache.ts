import type { Database } from '../db/database';
import type { Where } from '../queries/conditions';
import { OLDEST_FIRST } from '../queries/orders';
import type { Snapshot } from '../state/snapshot';

/** A row of `touched`. Its random token tells it from one that took its place after a rollback. */
type Mark = [position: number, token: number];

interface Entry {
  textIds: number[];
  mark: Mark;
}

const MAX_ENTRIES = 20;
/** A list that is more changes behind is read afresh. */
const MAX_CHANGES = 400;

/** The text ids of the memories that meet a condition, in the order of their writing. */
export function readTextIds(snapshot: Snapshot, condition: Where): number[] {
  return snapshot.pluck('textId', condition, { order: OLDEST_FIRST });
}

/**
 * Keeps the lists of `readTextIds` up to date, so that a write costs the next search no scan of the
 * table. Triggers note which rows change, so a condition may depend on a memory's own row only.
 */
export class ScopeCache {
  readonly #entries = new Map<string, Entry>();

  constructor(
    private readonly db: Database,
    private readonly present: Snapshot,
  ) {
    const note = (row: 'old' | 'new'): string =>
      `INSERT INTO touched VALUES (NULL, random() >> 16, ${row}.text_id);`;
    db.exec(`
      CREATE TEMP TABLE IF NOT EXISTS touched (position INTEGER PRIMARY KEY, token, text_id);
      INSERT INTO touched VALUES (NULL, random() >> 16, 0);
      CREATE TEMP TRIGGER IF NOT EXISTS touched_trim AFTER INSERT ON touched
        BEGIN DELETE FROM touched WHERE position = new.position - ${MAX_CHANGES}; END;
      CREATE TEMP TRIGGER IF NOT EXISTS touched_insert AFTER INSERT ON main.memories
        BEGIN ${note('new')} END;
      CREATE TEMP TRIGGER IF NOT EXISTS touched_delete AFTER DELETE ON main.memories
        BEGIN ${note('old')} END;
      CREATE TEMP TRIGGER IF NOT EXISTS touched_update AFTER UPDATE ON main.memories
        BEGIN ${note('old')} ${note('new')} END;`);
  }

  /** The same array until its contents change. */
  textIds(condition: Where): number[] {
    const key = JSON.stringify([condition.sql, condition.values]);
    const held = this.#entries.get(key);
    const textIds =
      (held && this.#caughtUp(held, condition)) ?? readTextIds(this.present, condition);
    const mark = this.db.json<Mark>(
      'SELECT json_array(position, token) FROM touched ORDER BY position DESC LIMIT 1',
    );
    this.#entries.delete(key);
    this.#entries.set(key, { textIds, mark });
    if (this.#entries.size > MAX_ENTRIES) this.#entries.delete(this.#entries.keys().next().value!);
    return textIds;
  }

  #caughtUp({ textIds, mark: [position, token] }: Entry, condition: Where): number[] | undefined {
    const [first, ...later] = this.db.json<[token: number, textId: number][]>(
      'SELECT json_group_array(json_array(token, text_id)) FROM touched WHERE position >= ?',
      position,
    );
    if (first?.[0] !== token) return undefined;
    if (later.length === 0) return textIds;

    const touched = new Set(later.map(([, textId]) => textId));
    const lowest = Math.min(...touched);
    const updated = textIds.filter((textId) => textId < lowest || !touched.has(textId));
    for (const [textId, before] of this.#placed([...touched], condition))
      updated.splice(before === null ? 0 : updated.lastIndexOf(before) + 1, 0, textId);
    return updated;
  }

  /** Those of the texts that meet the condition, in order, each with the one before it in the list. */
  #placed(textIds: number[], { sql, values }: Where): [textId: number, before: number | null][] {
    return this.db.json(
      `SELECT json_group_array(json_array(own.text_id,
         (SELECT text_id FROM memories m
          WHERE (m.created_at, m.number) < (own.created_at, own.number) AND ${sql}
          ORDER BY m.created_at DESC, m.number DESC LIMIT 1)) ORDER BY own.created_at, own.number)
       FROM (SELECT text_id, created_at, number FROM memories m INDEXED BY memories_text
             WHERE ${sql} AND text_id IN (SELECT value FROM json_each(?))) own`,
      ...values,
      ...values,
      JSON.stringify(textIds),
    );
  }
}
