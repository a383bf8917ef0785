/**
 * Saved conversations. They are local to a replica, like all of `meta`, and live in its database so
 * that a purge erases them with the memory, down to the bytes.
 */
import type { Database } from '../../store/db/database';
import { MemoraError } from '../../shared/errors';
import type { Proposal } from './changes';
import type { Source } from '../counsel/sources';

export interface Change extends Proposal {
  state: 'proposed' | 'declined' | 'done' | 'undone';
}

export interface Turn {
  id: string;
  message: string;
  /** Every memory whose text may be in this turn. A purge of one erases the whole turn. */
  uids: string[];
  text: string;
  sources: Source[];
  /** The language model that wrote `text`, if one did. */
  model?: string;
  /** What was searched for, which a follow-up question builds on. */
  topic?: string;
  notices: string[];
  problem?: string;
  change?: Change;
  erased?: true;
}

export interface Conversation {
  id: string;
  at: number;
  turns: Turn[];
}

const FORMAT = 1;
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

export function readConversation(db: Database, id: string): Conversation | undefined {
  const json = db.meta(PREFIX + id);
  if (json === undefined) return undefined;
  const { v, ...conversation } = JSON.parse(json) as Conversation & { v: number };
  if (v <= FORMAT) return conversation;
  throw new MemoraError(
    'newer_store',
    'A newer version of Memora saved this conversation. Update Memora to open it.',
  );
}

export function listConversations(db: Database): { id: string; at: number; title: string }[] {
  return db.all(
    `SELECT value ->> 'id' AS id, value ->> 'at' AS at,
       substr(coalesce(value ->> '$.turns[0].message', ''), 1, 80) AS title ${ALL} ORDER BY at DESC`,
  );
}

function write(db: Database, conversation: Conversation): void {
  db.setMeta(PREFIX + conversation.id, JSON.stringify({ v: FORMAT, ...conversation }));
}

/** Adds or replaces one turn, so that two tabs in one conversation lose nothing. */
export function saveTurn(db: Database, id: string, turn: Turn, at: number): void {
  const turns = readConversation(db, id)?.turns ?? [];
  const place = turns.findIndex((held) => held.id === turn.id);
  // The purge may have come while the answer was being written.
  const purged = turns[place]?.erased || holdsPurged(db, turn);
  turns[place < 0 ? turns.length : place] = purged ? erased(turn) : turn;
  write(db, { id, at, turns });
}

export function deleteConversation(db: Database, id: string): void {
  db.run('DELETE FROM meta WHERE key = ?', PREFIX + id);
}

/** Part of the transaction that purges a memory. */
export function eraseFromConversations(db: Database): void {
  for (const json of db.column<string>(`SELECT value ${ALL}`)) {
    const conversation = JSON.parse(json) as Conversation;
    const turns = conversation.turns.map((turn) => (holdsPurged(db, turn) ? erased(turn) : turn));
    if (turns.some((turn, place) => turn !== conversation.turns[place]))
      write(db, { ...conversation, turns });
  }
}

function holdsPurged(db: Database, { uids }: Turn): boolean {
  const sql = 'SELECT 1 FROM purged WHERE uid IN (SELECT value FROM json_each(?))';
  return db.value(sql, JSON.stringify(uids)) !== undefined;
}
