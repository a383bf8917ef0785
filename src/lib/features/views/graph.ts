import type { Scope } from './cards';
import type { AppKind } from '../../model/kinds';
import type { EdgeType } from '../../model/edges';
import { ANY } from '../../store/queries/conditions';
import { OLDEST_FIRST } from '../../store/queries/orders';
import type { Outline } from '../../store/rows';
import type { Store } from '../../store/store';
import { toCard } from './cards';
import { readLinks, readRows, type Link } from './graph-rows';
import type { Graph, GraphCluster, GraphEdge } from './graph-types';
import { groupsFor } from './grouping';

interface GraphRequest extends Scope {
  superseded: boolean;
  without_edges: EdgeType[];
  expanded: number[];
  open: string;
  focus?: number;
  hits: number[];
  horizon?: number;
}

/** The most memories shown without clusters, and in one cluster. */
const [FLAT_SIZE, LEAF_SIZE] = [250, 120];
const MAX_FRAGMENTS = 150;
const MAX_GUESTS = 24;
const LABEL_CHARS = 160;
const BINDING = ['rule', 'rejection'] as const;

export function graphOf(store: Store, args: GraphRequest, asOf?: number): Graph {
  const { present } = store;
  const snapshot = store.at(asOf);
  const rows = readRows(snapshot, args, args.superseded);
  const roots = new Map(rows.filter(({ kind }) => kind === 'document').map((r) => [r.document, r]));
  const rootOf = (row: Outline): Outline =>
    (row.kind === 'fragment' && roots.get(row.document)) || row;
  const members = rows.filter(({ kind }) => kind !== 'fragment');

  // The clusters are those of the present, so that they keep their places as time is moved.
  const now = snapshot === present ? rows : readRows(present, args, args.superseded);
  const horizon = args.horizon ?? now.at(-1)?.number ?? 0;
  const basis = now.filter(({ kind, number }) => kind !== 'fragment' && number <= horizon);
  const focus = rows.find(({ number }) => number === args.focus);
  const { shown, clusters, path } = descend(store, members, basis, (id, held) =>
    focus ? held.includes(rootOf(focus)) : `${args.open}/`.startsWith(`${id}/`),
  );

  const parent = path.at(-1) ?? '';
  const fragments = new Map(shown.map((row): [Outline, Outline[]] => [row, []]));
  for (const row of rows) if (row.kind === 'fragment') fragments.get(rootOf(row))?.push(row);
  const nodes = shown.flatMap((row) => {
    const parts = fragments.get(row)!;
    const expanded = args.expanded.includes(row.number) ? parts.slice(0, MAX_FRAGMENTS) : [];
    return [...new Set([row, ...expanded, ...parts.filter((part) => part === focus)])];
  });

  const links = readLinks(snapshot, rows);
  const contradicted = new Set(
    links
      .filter(({ type, from, to }) => type === 'contradicts' && !from.superseded && !to.superseded)
      .flatMap(({ from, to }) => [from, to]),
  );
  const drawn = links.filter(({ type }) => !args.without_edges.includes(type));
  const host = nodes.find((row) => row === focus);
  const guests = drawn
    .flatMap(({ from, to }) => (from === host ? [to] : to === host ? [from] : []))
    .filter((row) => row.kind !== 'fragment' && !nodes.includes(row))
    .slice(0, MAX_GUESTS);
  nodes.push(...new Set(guests));
  // Inner clusters come later, so each memory ends up under the innermost.
  const places = new Map<Outline, string>();
  for (const { id, held } of clusters) for (const row of held) places.set(row, id);
  for (const row of nodes) places.set(row, String(row.number));
  const hits = new Set(rows.filter(({ number }) => args.hits.includes(number)).map(rootOf));

  return {
    nodes: nodes.map((row) => {
      const card = toCard(snapshot, snapshot.byUid(row.uid)!, LABEL_CHARS);
      return {
        id: row.number,
        parent,
        kind: row.kind,
        text: card.text,
        superseded: row.superseded,
        closed: card.work?.closed ?? false,
        contradicted: contradicted.has(row),
        binds: card.pinned ? 'pinned' : BINDING.find((kind) => kind === card.note),
        ...(row.kind === 'document' && { fragments: fragments.get(row)?.length }),
        ...(guests.includes(row) && { guestOf: args.focus }),
      };
    }),
    clusters: clusters.map(({ held, ...cluster }) => ({
      ...cluster,
      count: held.length,
      kinds: tally(held),
      contradicted: held.filter((row) => contradicted.has(row)).length,
      hits: held.filter((row) => hits.has(row)).length,
    })),
    edges: bundle(drawn, (row) => places.get(row) ?? places.get(rootOf(row))),
    path,
    total: members.length,
    horizon,
    at: asOf,
    since: present.select(ANY, { order: OLDEST_FIRST, limit: 1 })[0]?.createdAt ?? null,
  };
}

function tally(rows: Outline[]): Partial<Record<AppKind, number>> {
  const counts: Partial<Record<AppKind, number>> = {};
  for (const { kind } of rows) counts[kind] = (counts[kind] ?? 0) + 1;
  return counts;
}

type Cluster = Pick<GraphCluster, 'id' | 'parent' | 'label'> & { held: Outline[] };

/** Splits the members, and again the cluster that is open, until few enough are left to show. */
function descend(
  store: Store,
  members: Outline[],
  basis: Outline[],
  isOpen: (id: string, held: Outline[]) => boolean,
): { shown: Outline[]; clusters: Cluster[]; path: string[] } {
  const clusters: Cluster[] = [];
  const path: string[] = [];
  for (let size = FLAT_SIZE; basis.length > size || members.length > 2 * size; size = LEAF_SIZE) {
    // So much has arrived that the old clusters say nothing about it.
    if (members.length > 2 * basis.length) basis = members;
    const groups = groupsFor(store, basis);
    const share = (rows: Outline[]): Outline[][] => {
      const shares = groups.map((): Outline[] => []);
      for (const row of rows) shares[groups.findIndex((group) => group.has(row))]!.push(row);
      return shares;
    };
    const parent = path.at(-1) ?? '';
    const level = share(members).map((held, index): Cluster => {
      const { key, label } = groups[index]!;
      return { id: `${parent}/${encodeURIComponent(key)}`, parent, label, held };
    });
    const open = level.find(({ id, held }) => isOpen(id, held));
    clusters.push(...level.filter((cluster) => cluster.held.length > 0 || cluster === open));
    if (!open) return { shown: [], clusters, path };
    path.push(open.id);
    [members, basis] = [open.held, share(basis)[level.indexOf(open)]!];
  }
  return { shown: members, clusters, path };
}

/** One edge for all the links of a type between two places. */
function bundle(links: Link[], placeOf: (row: Outline) => string | undefined): GraphEdge[] {
  const edges = new Map<string, GraphEdge>();
  for (const link of links) {
    let [from, to] = [placeOf(link.from), placeOf(link.to)];
    if (!from || !to || from === to) continue;
    let { type } = link;
    // Between two clusters, only how much they have to do with each other can be shown.
    if (from.startsWith('/') && to.startsWith('/')) {
      if (from > to) [from, to] = [to, from];
      type = 'related_to';
    }
    const key = `${from} ${to} ${type}`;
    edges.set(key, { from, to, type, count: (edges.get(key)?.count ?? 0) + 1 });
  }
  return [...edges.values()];
}
