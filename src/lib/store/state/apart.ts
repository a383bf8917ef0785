/**
 * The state as a reader sees it who is apart from some branches: what their notes retire still holds.
 * The tables have every retirement applied, so this lays the few rows that differ over them.
 */
import { saysMoreThan } from '../../model/lineage';
import { isLiveMemory } from '../../model/memory';
import type { Database } from '../db/database';
import { IN_LIST } from '../db/sql';
import { allOf, withUids, type Where } from '../queries/conditions';
import type { Spared } from '../rows';
import { Chains } from './chains';
import { Snapshot } from './snapshot';
import type { Tables } from './tables';

/** Each `Work` as it is stored, and whether it may have reached the reader after all. */
export type Apart = [work: string, unsure: boolean][];

type Row = [uid: string, superseded: number, outdated: string, cut: string];

/** SQL: the pairs of a memory `o` and a note `n` of another branch that retires it, whole or in part. */
export function retiredOnBranches(
  { memories, lineage, marks }: Tables,
  alsoWithin = false,
): string {
  const elsewhere = alsoWithin ? '' : `AND o.branch ->> 'branch' IS NOT n.branch ->> 'branch'`;
  const pairs = (table: string, older: string, on: string): string =>
    `SELECT o.uid AS older, n.uid AS newer, n.branch AS work, n.project FROM ${memories} n
     CROSS JOIN ${table} ON ${on} CROSS JOIN ${memories} o ON o.uid = ${older}
     WHERE n.branch IS NOT NULL ${elsewhere}`;
  return `${pairs(`${lineage} l`, 'l.source', `l.target = n.uid AND l.type = 'superseded_by'`)}
    UNION ${pairs(`${marks} k`, 'k.uid', `k.later = n.uid AND k.standing = 'outdated'`)}`;
}

class Overlay {
  readonly tables: Tables;
  /** Without the replacements that do not count. */
  readonly chains: Chains;
  spared = new Map<string, Spared[]>();
  /** The memories that read differently. */
  uids: string[] = [];

  #revision = -1;

  constructor(
    private readonly whole: Snapshot,
    private readonly id: number,
    private readonly apart: Apart,
  ) {
    const { db, tables } = whole;
    db.exec(`CREATE TEMP TABLE IF NOT EXISTS overlay (
      id INTEGER, uid TEXT, superseded INTEGER, outdated TEXT, cut TEXT, PRIMARY KEY (id, uid)) WITHOUT ROWID`);
    const own = (column: string, uid: string): string =>
      `(SELECT ${column} FROM overlay WHERE id = ${id} AND uid = ${uid})`;
    const columns = db
      .column<string>(`SELECT name FROM pragma_table_info('memories')`)
      .map((name) =>
        ['superseded', 'outdated'].includes(name)
          ? `iif(w.superseded OR w.outdated <> '[]', coalesce(${own(name, 'w.uid')}, w.${name}), w.${name}) AS ${name}`
          : `w.${name} AS ${name}`,
      );
    const memories = `(SELECT ${columns.join()} FROM ${tables.memories} w)`;
    const lineage = `(SELECT * FROM ${tables.lineage} w
      WHERE NOT coalesce(instr(${own('cut', 'w.source')}, w.target), 0))`;
    this.chains = new Chains(db, { ...tables, lineage });
    // Every query that names the memories first brings the overlay up to date.
    this.tables = Object.defineProperty({ ...tables }, 'memories', {
      get: () => (this.refresh(), memories),
    });
  }

  refresh(): void {
    const { db } = this.whole;
    if (this.#revision === db.revision) return;
    this.spared = this.#spared();
    const rows = this.#rows();
    const held = db.json<Row[]>(
      'SELECT json_group_array(json_array(uid, superseded, outdated, cut)) FROM overlay WHERE id = ?',
      this.id,
    );
    // Which memories are superseded follows from the edges that are cut, so those come first.
    const edges = (some: Row[]): string =>
      JSON.stringify(some.flatMap(([uid, , , cut]) => (cut ? [[uid, cut]] : [])).sort());
    if (edges(held) !== edges(rows)) this.#save(rows);
    for (const row of rows)
      row[1] &&= Number(this.chains.heads(row[0]).some((head) => head !== row[0]));
    if (JSON.stringify(held.sort()) !== JSON.stringify(rows.sort())) this.#save(rows);
    this.uids = rows.map(([uid]) => uid);
    this.#revision = db.revision;
  }

  #spared(): Map<string, Spared[]> {
    const { db, tables } = this.whole;
    const unsure = new Map(this.apart);
    const spared = new Map<string, Spared[]>();
    for (const { older, newer, work } of db.all<Record<'older' | 'newer' | 'work', string>>(
      `SELECT * FROM (${retiredOnBranches(tables)}) WHERE work ${IN_LIST}`,
      JSON.stringify([...unsure.keys()]),
    ))
      spared.set(older, [...(spared.get(older) ?? []), { by: newer, unsure: unsure.get(work)! }]);
    return spared;
  }

  #rows(): Row[] {
    const { whole, spared } = this;
    const named = whole.select(withUids([...spared.keys()]));
    // A version in the trash hides nothing itself, so those before it may be current too.
    const dead = named.filter((memory) => !isLiveMemory(memory)).map(({ uid }) => uid);
    const earlier = whole.chains
      .predecessors(dead)
      .flat()
      .filter((uid) => !spared.has(uid));
    return [...named, ...whole.byUids(earlier)].map(({ uid, content, outdated, superseded }) => {
      const cut = spared.get(uid)?.map(({ by }) => by) ?? [];
      const left = outdated.filter(({ by }) => !cut.includes(by));
      // Several notes together may have outdated all of it, and the last one then counts as its successor.
      if (left.length < outdated.length && saysMoreThan(content, left)) {
        const derived = `SELECT target FROM ${whole.tables.lineage} WHERE source = ? AND derived`;
        cut.push(...whole.db.column<string>(derived, uid));
      }
      return [uid, Number(superseded), JSON.stringify(left), cut.join()];
    });
  }

  #save(rows: Row[]): void {
    const { db } = this.whole;
    db.run('DELETE FROM overlay WHERE id = ?', this.id);
    db.run(
      'INSERT INTO overlay SELECT ?, value ->> 0, value ->> 1, value ->> 2, value ->> 3 FROM json_each(?)',
      this.id,
      JSON.stringify(rows),
    );
  }
}

/** What is current follows the reader. What belongs to a chain's history does not. */
class ChainsApart extends Chains {
  constructor(
    db: Database,
    tables: Tables,
    private readonly overlay: Overlay,
  ) {
    super(db, tables);
  }

  override heads(uid: string): readonly string[] {
    this.overlay.refresh();
    return this.overlay.chains.heads(uid);
  }

  override predecessors(uids: string[]): string[][] {
    this.overlay.refresh();
    return this.overlay.chains.predecessors(uids);
  }
}

export class SnapshotApart extends Snapshot {
  readonly #overlay: Overlay;
  readonly #amended = new WeakMap<number[], { change: string; textIds: number[] }>();

  /** No two that are in use may have the same `id`. */
  constructor(whole: Snapshot, id: number, apart: Apart) {
    const overlay = new Overlay(whole, id, apart);
    super(whole.db, overlay.tables, new ChainsApart(whole.db, whole.tables, overlay));
    this.#overlay = overlay;
  }

  override readonly sparedFrom = (uid: string): Spared[] => {
    this.#overlay.refresh();
    return this.#overlay.spared.get(uid) ?? [];
  };

  /** Turns the text ids that meet a condition in the tables into those that meet it here. */
  amend(textIds: number[], condition: Where): number[] {
    this.#overlay.refresh();
    const differing = withUids(this.#overlay.uids);
    const all = this.pluck('textId', differing);
    const meeting = this.pluck('textId', allOf(differing, condition));
    const change = JSON.stringify([all, meeting]);
    const held = this.#amended.get(textIds);
    if (held?.change === change) return held.textIds;

    const dropped = new Set(all);
    const amended = textIds.filter((textId) => !dropped.has(textId));
    for (const textId of meeting)
      amended.splice(amended.findLastIndex((other) => other < textId) + 1, 0, textId);
    this.#amended.set(textIds, { change, textIds: amended });
    return amended;
  }
}
