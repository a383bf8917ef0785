import { allOf, visibleTo } from '../queries/conditions';
import type { Mark, Quote } from '../../model/lineage';
import type { Memory } from '../../model/memory';
import type { Database } from '../db/database';
import { howToCall, MemoraError } from '../../shared/errors';
import type { Doubt, Relation } from '../../model/payloads';
import { where, type Order } from '../db/sql';
import { Bulk } from '../queries/bulk';
import { withUid, type Where } from '../queries/conditions';
import type { Edge, OpenDoubt, Spared } from '../rows';
import { Chains } from './chains';
import { isCurrent, isLive, PRESENT, type Tables } from './tables';

export interface Selection {
  order?: Order;
  limit?: number;
  offset?: number;
}

const COLUMNS = { uid: 'uid', number: 'number', textId: 'text_id' } as const;

/** Reads the memories as they are, or as they were. */
export class Snapshot {
  readonly bulk: Bulk;

  constructor(
    readonly db: Database,
    readonly tables: Tables = PRESENT,
    readonly chains = new Chains(db, tables),
  ) {
    this.bulk = new Bulk(db, tables);
  }

  select(condition: Where, selection: Selection = {}): Memory[] {
    const { sql, values } = clauses(condition, selection);
    return this.db
      .column<string>(
        `SELECT json_object('uid', m.uid, 'number', number, 'provisional', provisional,
           'project', project, 'textId', text_id, 'content', t.content, 'tags', json(tags),
           'metadata', json(metadata), 'mentions', json(mentions), 'hlc', hlc,
           'createdAt', created_at, 'updatedAt', updated_at, 'trashedAt', trashed_at,
           'sameAs', same_as, 'superseded', superseded, 'unjudged', unjudged,
           'importance', importance, 'agent', agent, 'partOf', part_of,
           'outdated', json(outdated), 'branch', json(branch), 'kind', kind, 'pinned', pinned)
         FROM ${this.tables.memories} m JOIN texts t ON t.id = m.text_id ${sql}`,
        ...values,
      )
      .map((json) => {
        const row = JSON.parse(json) as Memory;
        return {
          ...row,
          provisional: Boolean(row.provisional),
          superseded: Boolean(row.superseded),
          pinned: Boolean(row.pinned),
        };
      });
  }

  /** One field of each memory. Far quicker than `select` for thousands. */
  pluck<Field extends keyof typeof COLUMNS>(
    field: Field,
    condition: Where,
    selection: Selection = {},
  ): Memory[Field][] {
    const { sql, values } = clauses(condition, selection);
    return this.db.json(
      `SELECT json_group_array(field)
       FROM (SELECT m.${COLUMNS[field]} AS field FROM ${this.tables.memories} m ${sql})`,
      ...values,
    );
  }

  has(condition: Where): boolean {
    return this.pluck('number', condition, { limit: 1 }).length > 0;
  }

  count({ sql, values }: Where): number {
    return this.db.value<number>(
      `SELECT count(*) FROM ${this.tables.memories} m WHERE ${sql}`,
      ...values,
    )!;
  }

  byUid(uid: string): Memory | undefined {
    return this.select(withUid(uid))[0];
  }

  byUids(uids: readonly string[]): Memory[] {
    return uids.flatMap((uid) => this.byUid(uid) ?? []);
  }

  /** Two memories that a query has just named. */
  pair(first: string, second: string): [Memory, Memory] {
    return [this.byUid(first)!, this.byUid(second)!];
  }

  byNumber(number: number): Memory | undefined {
    return this.select(where('m.number = ?', number))[0];
  }

  byText(textId: number): Memory | undefined {
    return this.select(where('m.text_id = ?', textId))[0];
  }

  /** Without reading its text, which may be megabytes. */
  numberOf(uid: string): number | undefined {
    return this.pluck('number', withUid(uid))[0];
  }

  requireNumber(uid: string): number {
    const number = this.numberOf(uid);
    if (number === undefined) throw new MemoraError('not_found', 'That memory has been purged.');
    return number;
  }

  /** Without a hub there is nobody whose claim could take a number away. */
  mayLoseNumber({ provisional }: Memory): boolean {
    return provisional && this.db.meta('store') !== undefined;
  }

  /** The memory with this number, wherever it is. */
  requireAny(number: number, argument = 'memory_id', code = 'not_found'): Memory {
    const memory = this.byNumber(number);
    if (memory) return memory;
    throw new MemoraError(
      code,
      `${argument}: there is no memory #${number}. Search or list to find the right id.`,
      { id: number },
    ).plainly(`There is no memory #${number}.`);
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

  /** The memory that a number means: a collapsed duplicate means its match, and the trash is out. */
  require(number: number, argument = 'memory_id', code = 'not_found'): Memory {
    let memory = this.requireAny(number, argument, code);
    for (const seen = new Set<string>(); memory.sameAs && !seen.has(memory.uid);) {
      seen.add(memory.uid);
      memory = this.byUid(memory.sameAs) ?? memory;
    }
    return outOfTrash(memory, number, argument, code);
  }

  /** As `require`, but a collapsed duplicate means itself. */
  requireItself(number: number): Memory {
    return outOfTrash(this.requireAny(number), number, 'memory_id', 'not_found');
  }

  /** The edges from a memory to live ones. */
  edges(uid: string): Edge[] {
    return this.db
      .json<[string, number, string, number][]>(
        `SELECT json_group_array(json_array(m.uid, m.number, l.type, m.superseded) ORDER BY m.number, l.type)
         FROM ${this.tables.edges} l JOIN ${this.tables.memories} m ON m.uid = l.target
         WHERE l.source = ? AND ${isLive('m')}`,
        uid,
      )
      .map(([uid, number, type, superseded]) => ({ uid, number, type, current: !superseded }));
  }

  /** Its edges to all others, those in the trash too. */
  allEdges(uid: string): Pick<Edge, 'number' | 'type'>[] {
    return this.db.all(
      `SELECT number, type FROM ${this.tables.edges} JOIN ${this.tables.memories} ON uid = target
       WHERE source = ? ORDER BY number`,
      uid,
    );
  }

  /** Doubts between two current memories, aliased `n` (newer) and `o` (older); newest first. */
  openDoubts({ sql, values }: Where): OpenDoubt[] {
    const { doubts, memories } = this.tables;
    const rows = this.db.all<DoubtRow & Pick<OpenDoubt, 'newer' | 'older'>>(
      `SELECT d.* FROM ${doubts} d
       JOIN ${memories} n ON n.uid = d.newer JOIN ${memories} o ON o.uid = d.older
       WHERE ${isCurrent('n')} AND ${isCurrent('o')} AND ${IS_STILL_ASKED} AND ${sql}
       ORDER BY n.hlc DESC, d.confidence DESC`,
      ...values,
    );
    return rows.map(toDoubt);
  }

  /** What waits for a person: open doubts, and the contradictions that someone linked by hand. */
  openReviews(project: string, about?: string): OpenDoubt[] {
    const { links, memories, doubts } = this.tables;
    const { sql, values } = allOf(
      visibleTo(project, 'n'),
      about && where('? IN (n.uid, o.uid)', about),
    );
    const linked = this.db.all<OpenDoubt>(
      `SELECT n.uid AS newer, o.uid AS older, 'contradiction' AS suspected, 1 AS confidence, '' AS reason
       FROM ${links} l JOIN ${memories} n ON n.uid = l.source JOIN ${memories} o ON o.uid = l.target
       WHERE l.type = 'contradicts' AND (n.hlc, n.number) > (o.hlc, o.number) AND ${isCurrent('n')} AND ${isCurrent('o')}
         AND NOT EXISTS (SELECT 1 FROM ${doubts} WHERE newer = n.uid AND older = o.uid) AND ${sql}
       ORDER BY n.hlc DESC`,
      ...values,
    );
    return [...this.openDoubts({ sql, values }), ...linked];
  }

  doubtsAbout(uid: string): OpenDoubt[] {
    return this.openDoubts({ sql: '(d.newer = ? OR d.older = ?)', values: [uid, uid] });
  }

  /** The current memories that contradict this one in words which still stand. */
  rivalsOf(uid: string): string[] {
    const { links, memories, doubts } = this.tables;
    return this.db.column(
      `SELECT m.uid FROM ${links} l JOIN ${memories} m ON m.uid = l.target
       WHERE l.source = ?1 AND l.type = 'contradicts' AND ${isCurrent('m')} AND NOT EXISTS (
         SELECT 1 FROM ${doubts} d JOIN ${memories} n ON n.uid = d.newer JOIN ${memories} o ON o.uid = d.older
         WHERE d.newer IN (?1, m.uid) AND d.older IN (?1, m.uid) AND NOT ${IS_STILL_ASKED})
       ORDER BY m.number`,
      uid,
    );
  }

  /** The doubts that say of a memory that a newer one may replace or contradict it. */
  doubtsAgainst(uid: string): OpenDoubt[] {
    return this.openDoubts(where(`d.older = ? AND d.suspected <> 'duplicate'`, uid));
  }

  /** The memories that have a link or a doubt with this one, in either direction. */
  tiedTo(uid: string): string[] {
    const { links, doubts } = this.tables;
    return this.db.column(
      `SELECT target FROM ${links} WHERE source = ?1 UNION SELECT source FROM ${links} WHERE target = ?1
       UNION SELECT older FROM ${doubts} WHERE newer = ?1 UNION SELECT newer FROM ${doubts} WHERE older = ?1`,
      uid,
    );
  }

  /** A memory, and all duplicates that were collapsed into it or into one of those. */
  withDuplicates(uid: string): string[] {
    return this.db.column(
      `WITH RECURSIVE collapsed (uid) AS (
         SELECT ? UNION SELECT m.uid FROM ${this.tables.memories} m JOIN collapsed ON m.same_as = collapsed.uid)
       SELECT uid FROM collapsed`,
      uid,
    );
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
      `SELECT suspected, confidence, reason, statement, cause FROM ${doubts} WHERE newer = ? AND older = ?`,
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

  /** The notes that retire a memory on a branch that the reader is apart from. */
  readonly sparedFrom: (uid: string) => Spared[] = () => [];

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

function clauses({ sql, values }: Where, selection: Selection): Where {
  const { order, limit = -1, offset = 0 } = selection;
  const ordered = `WHERE ${sql}${order ? ` ORDER BY ${order.terms}` : ''}`;
  if (limit < 0 && offset === 0) return { sql: ordered, values };
  // The planner weighs a limit only if it can read it.
  return { sql: `${ordered} LIMIT ${limit} OFFSET ?`, values: [...values, offset] };
}

function outOfTrash(memory: Memory, asked: number, argument: string, code: string): Memory {
  if (memory.trashedAt === null) return memory;
  throw new MemoraError(
    code,
    `${argument}: memory #${memory.number} is in the trash. ${howToCall('restore', `{"memory_id":${memory.number}}`)} brings it back.`,
    { id: asked, trashed: true },
  ).plainly(`#${memory.number} is in the trash. Restore it first.`);
}

type DoubtRow = Omit<Doubt, 'statement' | 'cause'> & Record<'statement' | 'cause', string | null>;

function toDoubt<Row extends DoubtRow>({
  statement,
  cause,
  ...row
}: Row): Omit<Row, 'statement' | 'cause'> & Pick<Doubt, 'statement' | 'cause'> {
  return {
    ...row,
    ...(statement && { statement: JSON.parse(statement) as Quote }),
    ...(cause && { cause: JSON.parse(cause) as Quote }),
  };
}

function isOutdated(memory: string, text: string): string {
  return `EXISTS (SELECT 1 FROM json_each(${memory}.outdated) gone
    WHERE instr(${text}, gone.value ->> 'text') OR instr(gone.value ->> 'text', ${text}))`;
}

/** SQL: the statement in the doubt `d` is still in `o`, and neither it nor its cause in `n` is outdated. */
const IS_STILL_ASKED = `(
  (d.statement IS NULL OR instr((SELECT content FROM texts WHERE id = o.text_id), d.statement ->> 'text'))
  AND NOT ${isOutdated('o', "d.statement ->> 'text'")} AND NOT ${isOutdated('n', "d.cause ->> 'text'")})`;
