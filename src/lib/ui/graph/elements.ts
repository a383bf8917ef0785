/** A graph as the elements that Cytoscape draws. */
import type { ElementDefinition } from 'cytoscape';
import type { Graph, GraphCluster, GraphEdge, GraphNode } from '../../features/views/graph-types';
import { firstLine } from '../text/inline';
import type { Circle } from './layout';
import { RING } from './style';

export type Element = ElementDefinition & { data: { id: string }; classes: string[] };

const LINE_CHARS = 28;
/** What counts for a name, beside one for each link. */
const RANKS = { pinned: 60, contradicted: 50, document: 20, work: 10, rejection: 5, rule: 1 };
const MIN_SHARE = 2;
const BUNDLES_PER_CLUSTER = 2;
const BASE_SIZES = { note: 14, todo: 15, issue: 19, document: 24, fragment: 12 };

const isCluster = (id: string): boolean => id.startsWith('/');
const classesOf = (flags: Record<string, unknown>): string[] =>
  Object.keys(flags).filter((name) => flags[name]);

function cut(text: string, chars: number): string {
  const letters = [...text];
  return letters.length > chars
    ? `${letters
        .slice(0, chars - 1)
        .join('')
        .trim()}…`
    : text;
}

/** At most two lines, broken at a space where there is one. */
function wrap(text: string, chars: number): string {
  const letters = [...text];
  if (letters.length <= chars) return text;
  const space = letters.lastIndexOf(' ', chars);
  const end = space > chars / 3 ? space : chars;
  return `${letters.slice(0, end).join('')}\n${cut(letters.slice(end).join('').trim(), chars)}`;
}

function nodeElement(node: GraphNode, { x, y }: Circle, degree: number): Element {
  const { id, kind, superseded, closed, contradicted, binds } = node;
  const text = firstLine(node.text);
  const isOpenWork = (kind === 'todo' || kind === 'issue') && !closed;
  return {
    data: {
      id: String(id),
      long: wrap(text, LINE_CHARS),
      short: cut(text, LINE_CHARS),
      size: BASE_SIZES[kind] + Math.min(12, 3 * Math.sqrt(degree)),
      rank:
        (superseded ? 0 : degree) +
        (binds ? RANKS[binds] : 0) +
        (contradicted ? RANKS.contradicted : 0) +
        (kind === 'document' ? RANKS.document : 0) +
        (isOpenWork ? RANKS.work : 0),
    },
    position: { x, y },
    classes: ['memory', kind, ...classesOf({ superseded, closed, contradicted })],
  };
}

function clusterElement(cluster: GraphCluster, { x, y, r }: Circle, open: boolean): Element {
  const { kinds, contradicted } = cluster;
  const disputes = contradicted > 0 ? `\n${contradicted.toLocaleString('en')} in dispute` : '';
  const counts = { ...kinds, note: 0, bad: contradicted };
  // Even one among thousands gets a share that can be seen. Notes fill the rest.
  const shares = RING.map((name) =>
    counts[name] ? Math.max(MIN_SHARE, (100 * counts[name]) / (cluster.count + contradicted)) : 0,
  );
  shares[RING.indexOf('note')] = Math.max(0, 100 - shares.reduce((sum, share) => sum + share));
  return {
    data: {
      id: cluster.id,
      name: wrap(cluster.label, 14),
      figures: `${cluster.count.toLocaleString('en')}${disputes}`,
      size: 2 * r,
      ...Object.fromEntries(RING.map((name, index) => [name, Math.min(100, shares[index]!)])),
    },
    position: { x, y },
    classes: ['cluster', ...classesOf({ open, shut: !open, found: cluster.hits > 0 && !open })],
  };
}

/** Of the edges between the innermost clusters, the strongest few of each. */
function strongest(edges: GraphEdge[], clusters: GraphCluster[]): GraphEdge[] {
  const ids = new Set(clusters.map(({ id }) => id));
  const between = edges
    .filter(({ from, to }) => ids.has(from) && ids.has(to))
    .sort((a, b) => b.count - a.count);
  const of = (id: string): GraphEdge[] =>
    between.filter(({ from, to }) => from === id || to === id).slice(0, BUNDLES_PER_CLUSTER);
  return [...new Set([...ids].flatMap(of))];
}

export function elementsOf(graph: Graph, places: Map<string, Circle>): Element[] {
  const degrees = new Map<string, number>();
  for (const { from, to } of graph.edges)
    for (const end of [from, to]) degrees.set(end, (degrees.get(end) ?? 0) + 1);
  const innermost = graph.clusters.filter(({ parent }) => parent === (graph.path.at(-1) ?? ''));
  const edges = [
    ...graph.edges.filter(({ from, to }) => !isCluster(from) || !isCluster(to)),
    ...strongest(graph.edges, innermost),
  ];
  return [
    ...graph.clusters.map((c) => clusterElement(c, places.get(c.id)!, graph.path.includes(c.id))),
    ...graph.nodes.map((n) => nodeElement(n, places.get(`${n.id}`)!, degrees.get(`${n.id}`) ?? 0)),
    ...edges.map(({ from, to, type, count }): Element => {
      const bundle = isCluster(from) && isCluster(to);
      return {
        data: {
          id: `${from} ${type} ${to}`,
          source: from,
          target: to,
          width: Math.log2(1 + count),
        },
        classes: [type, ...classesOf({ bundle, far: isCluster(from) !== isCluster(to) })],
      };
    }),
  ];
}
