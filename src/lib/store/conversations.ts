/**
 * Saved conversations. They are local to a replica, like all of `meta`, and live in its database so
 * that a purge erases them with the memory, down to the bytes.
 */
import type { Conversation, Turn } from '../model/conversation';
import type { Database } from './db/database';
import { MemoraError } from '../shared/errors';
import { head } from '../shared/preview';
import { Redactor } from '../text/redact';
import { IN_LIST } from './db/sql';

const FORMAT = 1;
const TITLE_CHARS = 80;
const PREFIX = 'chat/';
const ALL = `FROM meta WHERE key GLOB '${PREFIX}*'`;

const erased = ({ id }: Turn): Turn => ({
  id,
  message: '',
  uids: [],
  text: '',
  sources: [],
  notices: [],
  erased: true,
});

export class Conversations {
  constructor(private readonly db: Database) {}

  turnsOf(id: string): Turn[] {
    const json = this.db.meta(PREFIX + id);
    if (json === undefined) return [];
    const { v, turns } = JSON.parse(json) as Conversation & { v: number };
    // It may have been saved under older rules.
    if (v <= FORMAT) return new Redactor().value(turns);
    throw new MemoraError(
      'newer_store',
      'A newer version of Memora saved this conversation. Update Memora to open it.',
    );
  }

  list(): { id: string; at: number; title: string }[] {
    const saved = this.db.all<{ id: string; at: number; title: string }>(
      `SELECT value ->> 'id' AS id, value ->> 'at' AS at,
         coalesce(value ->> '$.turns[0].message', '') AS title ${ALL} ORDER BY at DESC`,
    );
    return saved.map((one) => ({
      ...one,
      title: head(new Redactor().text(one.title), TITLE_CHARS),
    }));
  }

  /** Adds or replaces one turn, so that two tabs in one conversation lose nothing. */
  save(id: string, turn: Turn, at: number): void {
    const turns = this.turnsOf(id);
    const place = turns.findIndex((held) => held.id === turn.id);
    // The purge may have come while the answer was being written.
    const purged = turns[place]?.erased || this.#holdsPurged(turn);
    turns[place < 0 ? turns.length : place] = purged ? erased(turn) : turn;
    this.db.transaction(() => this.#write({ id, at, turns }));
  }

  delete(id: string): void {
    this.db.transaction(() => this.db.run('DELETE FROM meta WHERE key = ?', PREFIX + id));
  }

  /** Part of the transaction that purges a memory. */
  erasePurged(): void {
    for (const json of this.db.column<string>(`SELECT value ${ALL}`)) {
      const conversation = JSON.parse(json) as Conversation;
      const turns = conversation.turns.map((turn) =>
        this.#holdsPurged(turn) ? erased(turn) : turn,
      );
      if (turns.some((turn, place) => turn !== conversation.turns[place]))
        this.#write({ ...conversation, turns });
    }
  }

  #write(conversation: Conversation): void {
    this.db.setMeta(PREFIX + conversation.id, JSON.stringify({ v: FORMAT, ...conversation }));
  }

  #holdsPurged({ uids }: Turn): boolean {
    return this.db.has(`SELECT 1 FROM purged WHERE uid ${IN_LIST}`, JSON.stringify(uids));
  }
}
