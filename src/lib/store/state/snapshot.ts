import type { Database, Value } from '../db/database';
import { howToCall, MemoraError } from '../../shared/errors';
import type { Doubt, Mentions, Metadata, Relation } from '../../model/payloads';
import { Chains } from './chains';
import { isCurrent, isLive, PRESENT, type Tables } from './tables';

export interface Memory {
  uid: string;
  number: number;
  provisional: boolean;
  project: string;
  textId: number;
  content: string;
  tags: string[];
  metadata: Metadata;
  mentions: Mentions;
  hlc: number;
  createdAt: number;
  updatedAt: number | null;
  trashedAt: number | null;
  sameAs: string | null;
  superseded: boolean;
  unjudged: string | null;
  importance: number;
  agent: string | null;
  /** For a fragment, the document root from which it takes `trashedAt` and `superseded`. */
  partOf: string | null;
}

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

export function isCurrentMemory(memory: Memory): boolean {
  return memory.trashedAt === null && memory.sameAs === null && !memory.superseded;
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
           'importance', importance, 'agent', agent, 'partOf', part_of)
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
    if (memory.trashedAt === null) return memory;
    throw new MemoraError(
      code,
      `${argument}: memory #${memory.number} is in the trash. ${howToCall('restore', `{"memory_id":${memory.number}}`)} brings it back.`,
      { id: number, trashed: true },
    );
  }

  /** The edges from a memory to live ones. */
  edges(uid: string): Edge[] {
    return this.db
      .all<Edge>(
        `SELECT m.uid, m.number, l.type, NOT m.superseded AS current
         FROM ${this.tables.links} l JOIN ${this.tables.memories} m ON m.uid = l.target
         WHERE l.source = ? AND ${isLive('m')} ORDER BY m.number`,
        uid,
      )
      .map((edge) => ({ ...edge, current: Boolean(edge.current) }));
  }

  /** Doubts between two current memories, aliased `n` (newer) and `o` (older); newest first. */
  openDoubts({ sql, values }: Where): OpenDoubt[] {
    const { doubts, memories } = this.tables;
    return this.db.all<OpenDoubt>(
      `SELECT d.* FROM ${doubts} d
       JOIN ${memories} n ON n.uid = d.newer JOIN ${memories} o ON o.uid = d.older
       WHERE ${isCurrent('n')} AND ${isCurrent('o')} AND ${sql}
       ORDER BY n.hlc DESC, d.confidence DESC`,
      ...values,
    );
  }

  doubtsAbout(uid: string): OpenDoubt[] {
    return this.openDoubts({ sql: '(d.newer = ? OR d.older = ?)', values: [uid, uid] });
  }

  relation(uid: string, other: string): Relation {
    const edge = (source: string, target: string): string | null =>
      this.db.value<string>(
        `SELECT type FROM ${this.tables.links} WHERE source = ? AND target = ?`,
        source,
        target,
      ) ?? null;
    const doubt = this.db.get<Doubt>(
      `SELECT suspected, confidence, reason FROM ${this.tables.doubts} WHERE newer = ? AND older = ?`,
      uid,
      other,
    );
    return { forward: edge(uid, other), backward: edge(other, uid), doubt: doubt ?? null };
  }
}
