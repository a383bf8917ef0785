/**
 * Where things go. Each open cluster is a circle that is laid out by itself, inside its parent.
 * What has a place keeps it, so a change to the store moves nothing that is on screen.
 */
import { forceCollide, forceLink, forceManyBody, forceSimulation, forceX, forceY } from 'd3-force';
import type { Graph, GraphEdge } from '../../features/views/graph-types';

export interface Point {
  x: number;
  y: number;
}

export interface Circle extends Point {
  r: number;
}

interface Body extends Partial<Point> {
  id: string;
  r: number;
  fx?: number;
  fy?: number;
}

/** A few memories get room for their names. Many must stay big enough to see. */
const roomFor = (count: number): number => (count <= 60 ? 66 : 36);
const CLUSTER_GAP = 10;
const TICKS = 160;
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));

/** It grows so slowly that a cluster's place goes on fitting it. */
const clusterRadius = (count: number): number => 26 + 10 * Math.log2(1 + count / 4);

export class Layout {
  /** For each circle, and for which of its clusters is open: places relative to its centre. */
  readonly #levels = new Map<string, Map<string, Circle>>();
  #innermost: Map<string, Circle> | undefined;

  /** `tall` suits a phone's screen. */
  constructor(private readonly tall = false) {}

  place(graph: Graph): Map<string, Circle> {
    const { clusters, edges, path } = graph;
    const nodes = graph.nodes.filter(({ guestOf }) => !guestOf);
    const levels: { bodies: Body[]; places: Map<string, Circle> }[] = [];
    let inner = 0;
    for (const [depth, parent] of [...['', ...path].entries()].reverse()) {
      const open = path[depth];
      const bodies: Body[] = [
        ...nodes
          .filter((n) => n.parent === parent)
          .map(({ id }) => ({ id: `${id}`, r: roomFor(nodes.length) })),
        ...clusters
          .filter((cluster) => cluster.parent === parent)
          .sort((a, b) => b.count - a.count)
          .map(({ id, count }) => ({ id, r: id === open ? inner : clusterRadius(count) })),
      ];
      const key = `${parent} ${open}`;
      const places = this.#levels.get(key) ?? new Map<string, Circle>();
      this.#levels.set(key, places);
      if (open && places.size === 0) places.set(open, { x: 0, y: 0, r: inner });
      if (bodies.some(({ id }) => !places.has(id)))
        settle(bodies, edges, places, depth > 0 || open ? 'round' : this.tall ? 'tall' : 'wide');
      inner =
        Math.max(120, ...[...places.values()].map(({ x, y, r }) => Math.hypot(x, y) + r)) + 24;
      levels.unshift({ bodies, places });
    }

    // An open cluster is at the centre of its parent, so all levels share one origin.
    this.#innermost = levels.at(-1)!.places;
    const all = new Map(
      levels.flatMap(({ bodies, places }) =>
        bodies.map(({ id, r }) => [id, { ...places.get(id)!, r }]),
      ),
    );
    // Guests stand in a ring around their host, and take no place of their own.
    const guests = graph.nodes.filter(({ guestOf }) => guestOf);
    const reach = Math.max(130, 14 * guests.length);
    for (const [index, { id, guestOf }] of guests.entries()) {
      const { x, y, r } = all.get(`${guestOf}`)!;
      const angle = 2 * Math.PI * (index / guests.length - 0.1);
      all.set(`${id}`, { x: x + reach * Math.cos(angle), y: y + reach * Math.sin(angle), r });
    }
    return all;
  }

  /** A memory was dragged. */
  move(id: string, { x, y }: Point): void {
    Object.assign(this.#innermost?.get(id) ?? {}, { x, y });
  }
}

/** Finds places for the bodies that have none: in a circle, or in the shape of the screen. */
function settle(
  bodies: Body[],
  edges: GraphEdge[],
  places: Map<string, Circle>,
  shape: 'round' | 'wide' | 'tall',
): void {
  const ids = new Set(bodies.map(({ id }) => id));
  const packed = bodies[0]!.id.startsWith('/');
  const length = 2.2 * bodies[0]!.r;
  const links = (packed ? [] : edges)
    .filter(({ from, to }) => ids.has(from) && ids.has(to))
    .map(({ from, to }) => ({ source: from, target: to }));
  const rim = Math.max(0, ...[...places.values()].map(({ x, y, r }) => Math.hypot(x, y) + r));

  // A newcomer starts beside something that it is linked to, or else at the rim.
  for (const [index, body] of bodies.entries()) {
    const place = places.get(body.id);
    if (place) Object.assign(body, { fx: place.x, fy: place.y });
    if (place || places.size === 0) continue;
    const friend = links
      .filter(({ source, target }) => source === body.id || target === body.id)
      .map(({ source, target }) => places.get(source) ?? places.get(target))
      .find(Boolean);
    const distance = friend ? length : rim + body.r;
    body.x = (friend?.x ?? 0) + distance * Math.cos(index * GOLDEN_ANGLE);
    body.y = (friend?.y ?? 0) + distance * Math.sin(index * GOLDEN_ANGLE);
  }
  // What is hidden for now, by a filter or by time, must find its place free when it is back.
  const hidden = [...places]
    .filter(([id]) => !ids.has(id))
    .map(([id, { x, y, r }]): Body => ({ id, r, fx: x, fy: y }));

  const simulation = forceSimulation([...bodies, ...hidden])
    .stop()
    .alphaDecay(1 - 0.001 ** (1 / TICKS))
    .force(
      'link',
      forceLink<Body, (typeof links)[number]>(links)
        .id(({ id }) => id)
        .distance(length),
    )
    .force('charge', packed ? null : forceManyBody().strength(-3 * length))
    .force('x', forceX().strength(shape === 'wide' ? 0.07 : 0.12))
    .force('y', forceY().strength(shape === 'tall' ? 0.06 : 0.12));
  // Bodies that cannot yet collide pass through each other, which untangles their links.
  if (!packed && places.size === 0)
    simulation
      .alphaTarget(0.7)
      .tick(TICKS / 2)
      .alphaTarget(0);
  simulation
    .force('collide', forceCollide<Body>(({ r }) => r + (packed ? CLUSTER_GAP : 0)).iterations(2))
    .tick(TICKS);
  for (const { id, x, y, r } of bodies) places.set(id, { x: x!, y: y!, r });
}
