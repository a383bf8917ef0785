/** All that the graph needs of every memory and link, read in bulk: row by row is ten times slower. */
import { EDGE_TYPES, REVERSE_EDGES, type EdgeType } from '../../model/edges';
import { allOf, where } from '../../store/state/filters';
import type { Snapshot } from '../../store/state/snapshot';
import { isCurrent, isLive } from '../../store/state/tables';
import { inScope, KIND_SQL, type Kind, type Scope } from './cards';
import type { Member } from './grouping';

export interface Row extends Member {
  uid: string;
  kind: Kind;
  superseded: boolean;
  /** The same for a version of a document and its fragments. */
  document: string | null;
}

export interface Link {
  from: Row;
  to: Row;
  type: EdgeType;
}

type Tuple = [number, string, string, number, number, string[], Kind, number, string | null];

/** In the order of their numbers. */
export function readRows({ db, tables }: Snapshot, scope: Scope, superseded: boolean): Row[] {
  const kinds: Kind[] = scope.kinds.includes('document')
    ? [...scope.kinds, 'fragment']
    : scope.kinds;
  const { sql, values } = allOf(
    inScope({ ...scope, kinds }),
    where(superseded ? isLive('m') : isCurrent('m')),
    where(`m.metadata ->> 'type' IS NOT 'section'`),
  );
  return db
    .json<Tuple[]>(
      `SELECT json_group_array(json_array(number, uid, project, text_id, created_at, json(tags),
         ${KIND_SQL}, superseded,
         project || '/' || (metadata ->> 'document_version') || '/' || (metadata ->> 'document_key')))
       FROM ${tables.memories} m WHERE ${sql}`,
      ...values,
    )
    .map(([number, uid, project, textId, createdAt, tags, kind, old, document]) => {
      return { number, uid, project, textId, createdAt, tags, kind, superseded: !!old, document };
    })
    .sort((a, b) => a.number - b.number);
}

/** Each link between two of the rows, once, although both directions are stored. */
export function readLinks({ db, tables }: Snapshot, rows: Row[]): Link[] {
  const byUid = new Map(rows.map((row) => [row.uid, row]));
  const links = new Map<string, Link>();
  const stored = db.json<[string, string, EdgeType][]>(
    `SELECT json_group_array(json_array(source, target, type)) FROM ${tables.edges}
     WHERE type IN (${EDGE_TYPES.map(() => '?').join()})`,
    ...EDGE_TYPES,
  );
  for (const [source, target, type] of stored) {
    let [from, to] = [byUid.get(source), byUid.get(target)];
    if (!from || !to) continue;
    if (REVERSE_EDGES[type] === type && from.number > to.number) [from, to] = [to, from];
    links.set(`${from.number} ${to.number}`, { from, to, type });
  }
  return [...links.values()];
}
