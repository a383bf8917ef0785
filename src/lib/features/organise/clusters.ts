import { UndirectedGraph } from 'graphology';
import louvain from 'graphology-communities-louvain';
import { PAIRABLE } from '../../store/indexes/pairs';
import { allOf, visibleTo, type Where } from '../../store/queries/conditions';
import type { Store } from '../../store/store';
import type { Call } from '../call';
import { page, type Paging } from '../results/paging';
import { warningOf, type Warned } from '../results/records';

export interface Cluster {
  cluster_id: number;
  size: number;
  memory_ids: number[];
  /** Those that every member has. */
  common_tags: string[];
  top_tags: string[];
  more?: string;
}

interface ClusterRequest {
  min_cluster_size: number;
  min_score: number;
  algorithm: 'connected_components' | 'louvain';
  offset: number;
  project?: string;
}

type Graph = UndirectedGraph<{ number: number; tags: string[] }, { weight: number }>;

/** Of one cluster, in an agent's result. */
const MAX_IDS = 2_000;

export async function clustersOf(
  call: Call,
  { min_cluster_size, min_score, algorithm, offset, project }: ClusterRequest,
): Promise<{ count: number; clusters: Cluster[] } & Paging & Warned> {
  const warnings = await call.store.pairs.catchUp(call.checkCancelled);
  const graph = graphOf(call.store, visibleTo(project ?? call.project), min_score);
  const groups = (algorithm === 'louvain' ? communities(graph) : components(graph))
    .filter(({ length }) => length >= min_cluster_size)
    .sort((a, b) => b.length - a.length)
    .map((uids, index) => ({ uids, cluster_id: index + 1 }));

  const { items, paging } = page(call, groups.slice(offset), offset, ({ uids, cluster_id }) => {
    const members = uids.map((uid) => graph.getNodeAttributes(uid));
    const counts = new Map<string, number>();
    for (const tag of members.flatMap(({ tags }) => tags))
      counts.set(tag, (counts.get(tag) ?? 0) + 1);
    const tags = [...counts.keys()].sort((a, b) => counts.get(b)! - counts.get(a)!);
    const ids = members.map(({ number }) => number).sort((a, b) => a - b);
    const cut = call.paged && ids.length > MAX_IDS;
    const cluster: Cluster = {
      cluster_id,
      size: ids.length,
      memory_ids: cut ? ids.slice(0, MAX_IDS) : ids,
      common_tags: tags.filter((tag) => counts.get(tag) === ids.length),
      top_tags: tags.slice(0, 5),
      ...(cut && { more: '`memora call clusters` gives every id.' }),
    };
    return cluster;
  });
  return { count: items.length, clusters: items, ...paging, ...warningOf(warnings) };
}

function graphOf({ present, pairs }: Store, filter: Where, min: number): Graph {
  const graph: Graph = new UndirectedGraph();
  for (const { uid, number, tags } of present.bulk.outlines(allOf(PAIRABLE, filter)))
    graph.addNode(uid, { number, tags });
  for (const { older, newer, similarity } of pairs.find({ filter, min }))
    graph.mergeEdge(older, newer, { weight: similarity });
  for (const [source, target] of present.bulk.edges())
    if (graph.hasNode(source) && graph.hasNode(target))
      graph.mergeEdge(source, target, { weight: 1 });
  return graph;
}

function components(graph: Graph): string[][] {
  const seen = new Set<string>();
  return graph.nodes().flatMap((start) => {
    if (seen.has(start)) return [];
    const members = new Set([start]);
    for (const member of members) {
      seen.add(member);
      graph.forEachNeighbor(member, (neighbour) => void members.add(neighbour));
    }
    return [[...members]];
  });
}

function communities(graph: Graph): string[][] {
  const groups: string[][] = [];
  // Without the random walk, the next page is cut from the same clusters.
  for (const [uid, community] of Object.entries(louvain(graph, { randomWalk: false })))
    (groups[community] ??= []).push(uid);
  return groups.filter(Boolean);
}
