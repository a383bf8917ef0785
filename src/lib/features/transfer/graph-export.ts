import { forceCollide, forceLink, forceManyBody, forceSimulation, forceX, forceY } from 'd3-force';
import { graphPage, type GraphEdge, type GraphNode } from './graph-page';
import { pause } from '../../shared/pause';
import { rankByMeaning } from '../../search/rank';
import { EDGE_TYPES } from '../../model/edges';
import { allOf, LIVE, visibleTo, shownIn } from '../../store/queries/conditions';
import type { Memory } from '../../model/memory';
import { liveText, previewOf } from '../../model/lineage';
import type { Call } from '../call';
import { NEWEST_FIRST } from '../../store/queries/orders';
import { warningOf, type Warned } from '../results/records';

const MAX_NODES = 2_000;
const NEIGHBOURS = 3;
const TEXT_CHARS = 5_000;
const LAYOUT_TICKS = 120;
const NODES_BETWEEN_PAUSES = 20;

export async function drawGraph(
  call: Call,
  min_score: number,
  project = call.project,
): Promise<Record<'nodes' | 'edges' | 'tags', number> & Warned & { html: string }> {
  const { present } = call.store;
  const scope = allOf(visibleTo(project), LIVE, shownIn('overviews'), shownIn('graph'));
  const total = present.count(scope);
  const memories = present.select(scope, { order: NEWEST_FIRST, limit: MAX_NODES });
  const edges = await edgesAmong(call, memories, min_score);
  const nodes = memories.map((memory): GraphNode => ({
    id: memory.number,
    label: String(
      memory.metadata.document_title ?? memory.metadata.document_key ?? liveText(memory),
    ),
    text: previewOf(memory, TEXT_CHARS),
    tags: memory.tags,
    superseded: memory.superseded,
  }));
  await layOut(nodes, edges);

  const notes =
    total > MAX_NODES ? [`Only the newest ${MAX_NODES} of ${total} memories are shown.`] : [];
  const html = graphPage({ project, nodes, edges, notes });
  const tags = new Set(nodes.flatMap((node) => node.tags)).size;
  return { nodes: nodes.length, edges: edges.length, tags, ...warningOf(notes), html };
}

/** One edge for a pair: its link, or else its similarity. */
async function edgesAmong(
  { store }: Call,
  memories: Memory[],
  minScore: number,
): Promise<GraphEdge[]> {
  const numbers = new Map(memories.map(({ textId, number }) => [textId, number]));
  const shown = new Set(numbers.values());
  const edges = new Map<string, GraphEdge>();
  const add = (from: number, to: number, type: string): void => {
    const pair = from < to ? `${from} ${to}` : `${to} ${from}`;
    if (from !== to && shown.has(to) && !edges.has(pair)) edges.set(pair, { from, to, type });
  };
  for (const { uid, number } of memories) {
    for (const edge of store.present.edges(uid))
      if ((EDGE_TYPES as string[]).includes(edge.type)) add(number, edge.number, edge.type);
  }
  const textIds = [...numbers.keys()];
  for (const [index, { textId, number }] of memories.entries()) {
    if (index % NODES_BETWEEN_PAUSES === 0) await pause();
    const embedded = store.embeddings.stored(textId);
    for (const hit of embedded ? rankByMeaning(store, embedded, textIds, NEIGHBOURS + 1) : [])
      if (hit.score >= minScore) add(number, numbers.get(hit.textId)!, 'similar');
  }
  return [...edges.values()];
}

async function layOut(nodes: GraphNode[], edges: GraphEdge[]): Promise<void> {
  const links = edges.map(({ from, to }) => ({ source: from, target: to }));
  const simulation = forceSimulation(nodes)
    .alphaDecay(1 - 0.01 ** (1 / LAYOUT_TICKS))
    .force(
      'link',
      forceLink<GraphNode, (typeof links)[number]>(links)
        .id(({ id }) => id)
        .distance(150),
    )
    .force('charge', forceManyBody().strength(-300))
    .force('collide', forceCollide(65))
    .force('x', forceX().strength(0.05))
    .force('y', forceY().strength(0.05))
    .stop();
  for (let tick = 0; tick < LAYOUT_TICKS; tick++) {
    simulation.tick();
    if (nodes.length > 200) await pause();
  }
}
