import type { Mark } from '../../model/lineage';
import type { Memory } from '../../model/memory';
import type { Database, Value } from '../db/database';
import { howToCall, MemoraError } from '../../shared/errors';
import type { Doubt, Relation } from '../../model/payloads';
import { Chains } from './chains';
import { isCurrent, isLive, PRESENT, type Tables } from './tables';

export interface Edge {
  uid: string;
  number: number;
  type: string;
  current: boolean;
}

export interface OpenDoubt extends Doubt {
  newer: string;
  older: string;
}

/** A condition on memories, under the alias `m`. */
export interface Where {
  sql: string;
  values: Value[];
}

/** Reads the memories as they are, or as they were. */
export class Snapshot {
  readonly chains: Chains;

  constructor(
    readonly db: Database,
    readonly tables: Tables = PRESENT,
  ) {
    this.chains = new Chains(db, tables);
  }

  /** `tail` may order and limit. The text is at hand under the alias `t`. */
  select({ sql, values }: Where, tail = ''): Memory[] {
    return this.db
      .column<string>(
        `SELECT json_object('uid', m.uid, 'number', number, 'provisional', provisional,
           'project', project, 'textId', text_id, 'content', t.content, 'tags', json(tags),
           'metadata', json(metadata), 'mentions', json(mentions), 'hlc', hlc,
           'createdAt', created_at, 'updatedAt', updated_at, 'trashedAt', trashed_at,
           'sameAs', same_as, 'superseded', superseded, 'unjudged', unjudged,
           'importance', importance, 'agent', agent, 'partOf', part_of,
           'outdated', json(outdated))
         FROM ${this.tables.memories} m JOIN texts t ON t.id = m.text_id WHERE ${sql} ${tail}`,
        ...values,
      )
      .map((json) => {
        const row = JSON.parse(json) as Memory;
        return {
          ...row,
          provisional: Boolean(row.provisional),
          superseded: Boolean(row.superseded),
        };
      });
  }

  count({ sql, values }: Where): number {
    return this.db.value<number>(
      `SELECT count(*) FROM ${this.tables.memories} m WHERE ${sql}`,
      ...values,
    )!;
  }

  byUid(uid: string): Memory | undefined {
    return this.select({ sql: 'm.uid = ?', values: [uid] })[0];
  }

  byUids(uids: string[]): Memory[] {
    return uids.flatMap((uid) => this.byUid(uid) ?? []);
  }

  byNumber(number: number): Memory | undefined {
    return this.select({ sql: 'm.number = ?', values: [number] })[0];
  }

  byText(textId: number): Memory | undefined {
    return this.select({ sql: 'm.text_id = ?', values: [textId] })[0];
  }

  /** The memory with this number, wherever it is. */
  requireAny(number: number, argument = 'memory_id', code = 'not_found'): Memory {
    const memory = this.byNumber(number);
    if (memory) return memory;
    throw new MemoraError(
      code,
      `${argument}: there is no memory #${number}. Search or list to find the right id.`,
      { id: number },
    );
  }

  /** As `require`, but gives undefined for a number that means nothing. */
  find(number: number): Memory | undefined {
    try {
      return this.require(number);
    } catch (error) {
      if (error instanceof MemoraError && error.code === 'not_found') return undefined;
      throw error;
    }
  }

  /** The memory that a number means: a folded duplicate means its match, and the trash is out. */
  require(number: number, argument = 'memory_id', code = 'not_found'): Memory {
    let memory = this.requireAny(number, argument, code);
    for (const seen = new Set<string>(); memory.sameAs && !seen.has(memory.uid);) {
      seen.add(memory.uid);
      memory = this.byUid(memory.sameAs) ?? memory;
    }
    return outOfTrash(memory, number, argument, code);
  }

  /** As `require`, but a folded duplicate means itself. */
  requireItself(number: number): Memory {
    return outOfTrash(this.requireAny(number), number, 'memory_id', 'not_found');
  }

  /** The edges from a memory to live ones. */
  edges(uid: string): Edge[] {
    return this.db
      .all<Edge>(
        `SELECT m.uid, m.number, l.type, NOT m.superseded AS current
         FROM ${this.tables.edges} l JOIN ${this.tables.memories} m ON m.uid = l.target
         WHERE l.source = ? AND ${isLive('m')} ORDER BY m.number, l.type`,
        uid,
      )
      .map((edge) => ({ ...edge, current: Boolean(edge.current) }));
  }

  /** Doubts between two current memories, aliased `n` (newer) and `o` (older); newest first. */
  openDoubts({ sql, values }: Where): OpenDoubt[] {
    const { doubts, memories } = this.tables;
    const rows = this.db.all<DoubtRow & Pick<OpenDoubt, 'newer' | 'older'>>(
      `SELECT d.* FROM ${doubts} d
       JOIN ${memories} n ON n.uid = d.newer JOIN ${memories} o ON o.uid = d.older
       WHERE ${isCurrent('n')} AND ${isCurrent('o')} AND ${isStillAsked('d', 'o')} AND ${sql}
       ORDER BY n.hlc DESC, d.confidence DESC`,
      ...values,
    );
    return rows.map(toDoubt);
  }

  doubtsAbout(uid: string): OpenDoubt[] {
    return this.openDoubts({ sql: '(d.newer = ? OR d.older = ?)', values: [uid, uid] });
  }

  relation(uid: string, other: string): Relation {
    const { links, lineage, doubts } = this.tables;
    const halves = (from: string): [string | null, string | null] => {
      const half = (source: string, target: string): string | null =>
        this.db.value<string>(
          `SELECT type FROM ${from} source = ? AND target = ?`,
          source,
          target,
        ) ?? null;
      return [half(uid, other), half(other, uid)];
    };
    const [link, chain] = [halves(`${links} WHERE`), halves(`${lineage} WHERE NOT derived AND`)];
    const doubt = this.db.get<DoubtRow>(
      `SELECT suspected, confidence, reason, statement FROM ${doubts} WHERE newer = ? AND older = ?`,
      uid,
      other,
    );
    return {
      forward: chain[0] ?? link[0],
      backward: chain[1] ?? link[1],
      ...(chain.some(Boolean) && link.some(Boolean) && { beside: link }),
      doubt: doubt ? toDoubt(doubt) : null,
    };
  }

  /** What later memories do to the statements of this one. */
  marksOn(uid: string): Mark[] {
    return this.db.all(
      `SELECT later AS "by", text, start, standing FROM ${this.tables.marks} WHERE uid = ? ORDER BY start`,
      uid,
    );
  }

  /** What this memory does to the statements of earlier ones. */
  marksBy(later: string): (Mark & { uid: string })[] {
    return this.db.all(
      `SELECT uid, later AS "by", text, start, standing FROM ${this.tables.marks} WHERE later = ?`,
      later,
    );
  }
}

function outOfTrash(memory: Memory, asked: number, argument: string, code: string): Memory {
  if (memory.trashedAt === null) return memory;
  throw new MemoraError(
    code,
    `${argument}: memory #${memory.number} is in the trash. ${howToCall('restore', `{"memory_id":${memory.number}}`)} brings it back.`,
    { id: asked, trashed: true },
  );
}

type DoubtRow = Omit<Doubt, 'statement'> & { statement: string | null };

function toDoubt<Row extends DoubtRow>({ statement, ...row }: Row): Omit<Row, 'statement'> & Doubt {
  const doubt = statement ? { ...row, statement: JSON.parse(statement) as unknown } : row;
  return doubt as Omit<Row, 'statement'> & Doubt;
}

/** SQL: the statement in doubt is still in the older memory, and nothing has outdated it since. */
function isStillAsked(doubt: string, older: string): string {
  const text = `${doubt}.statement ->> 'text'`;
  return `(${doubt}.statement IS NULL OR (
    instr((SELECT content FROM texts WHERE id = ${older}.text_id), ${text}) AND NOT EXISTS (
      SELECT 1 FROM json_each(${older}.outdated) gone
      WHERE instr(${text}, gone.value ->> 'text') OR instr(gone.value ->> 'text', ${text}))))`;
}
