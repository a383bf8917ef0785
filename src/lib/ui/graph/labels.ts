/** Which nodes are named, and where. A name has one size on screen, whatever the zoom. */
import type { Core, NodeSingular } from 'cytoscape';
import { FONT } from './style';

const FONT_PX = 12;
const CLUSTER_FONT_PX = { least: 11, most: 15 };
const LINE_PX = 14;
const GAP_PX = 4;
/** Zoomed out beyond this scale, memories swell, so that they can still be seen and hit. */
const SMALLEST_SCALE = 0.6;
const MAX_SWELL = 2.5;
/** Zoomed in beyond this one, they grow no more, which leaves the room to their names. */
const LARGEST_SCALE = 1.15;
/** For each so many square pixels of the view, one name may cover nodes that matter less. */
const PX_PER_LEAD = 45_000;
const MIN_LEADS = 4;
const MARKED = 1_000;

const SIDES = ['below', 'above', 'right', 'left'] as const;
type Side = (typeof SIDES)[number];

interface Box {
  x1: number;
  x2: number;
  y1: number;
  y2: number;
}

type Size = { width: number; height: number };

const overlap = (a: Box, b: Box, gap = 0): boolean =>
  a.x1 < b.x2 + gap && b.x1 < a.x2 + gap && a.y1 < b.y2 + gap && b.y1 < a.y2 + gap;
const within = (a: Box, b: Box): boolean =>
  a.x1 >= b.x1 && a.x2 <= b.x2 && a.y1 >= b.y1 && a.y2 <= b.y2;
const boxAround = (x: number, y: number, { width, height }: Size): Box => ({
  x1: x - width / 2,
  x2: x + width / 2,
  y1: y - height / 2,
  y2: y + height / 2,
});

const ruler = document.createElement('canvas').getContext('2d')!;

function measure(label: string, font = FONT_PX): Size {
  ruler.font = `500 ${font}px ${FONT}`;
  const lines = label.split('\n');
  return {
    width: Math.max(...lines.map((line) => ruler.measureText(line).width)) + 4,
    height: (lines.length * LINE_PX * font) / FONT_PX,
  };
}

function priority(node: NodeSingular): number {
  const marks = ['near', 'hit', 'chosen'].findLastIndex((name) => node.hasClass(name));
  return MARKED * (marks + 1) + Math.min(MARKED - 1, node.data('rank') as number);
}

function bodyOf(node: NodeSingular, zoom: number): Box {
  const { x, y } = node.renderedPosition();
  const width = zoom * (node.data('girth') as number);
  return boxAround(x, y, { width, height: width });
}

/** A cluster's name is as big as fits, but never too small to read. Its figures come when there is room. */
function labelCluster(node: NodeSingular, zoom: number, taken: Box[]): void {
  const { name, figures, size } = node.data() as { name: string; figures: string; size: number };
  const width = zoom * size;
  const label = [name, ...figures.split('\n')]
    .slice(0, width > 95 ? 3 : width > 60 ? 2 : 1)
    .join('\n');
  const fitting = Math.min(width / 5, (0.85 * width * FONT_PX) / measure(label).width);
  const font = Math.max(CLUSTER_FONT_PX.least, Math.min(CLUSTER_FONT_PX.most, fitting));
  const { x, y } = node.renderedPosition();
  const box = boxAround(x, y, measure(label, font));
  const isFree = !taken.some((other) => overlap(box, other));
  if (isFree) taken.push(box);
  node.data({
    label: isFree || node.hasClass('hover') ? label : '',
    font: font / zoom,
    halo: 2 / zoom,
  });
}

function placesBeside(body: Box, size: Size): { side: Side; box: Box }[] {
  const [x, y] = [(body.x1 + body.x2) / 2, (body.y1 + body.y2) / 2];
  const [dx, dy] = [size.width / 2 + GAP_PX, size.height / 2 + GAP_PX];
  const boxes: Record<Side, Box> = {
    below: boxAround(x, body.y2 + dy, size),
    above: boxAround(x, body.y1 - dy, size),
    right: boxAround(body.x2 + dx, y, size),
    left: boxAround(body.x1 - dx, y, size),
  };
  return SIDES.map((side) => ({ side, box: boxes[side] }));
}

/**
 * Names the memories in view, those that matter most first. No name covers another, or is cut off by
 * the edge or by what floats over the canvas. Only the leading few may cover memories, and then
 * those that matter least.
 */
export function placeLabels(cy: Core, covered: Box[]): void {
  const zoom = cy.zoom();
  const swell = Math.min(MAX_SWELL, LARGEST_SCALE / zoom, Math.max(1, SMALLEST_SCALE / zoom));
  const view: Box = { x1: 0, y1: 0, x2: cy.width(), y2: cy.height() };
  const memories = cy.nodes('.memory').sort((a, b) => priority(b) - priority(a));
  const clusters = cy
    .nodes('.shut')
    .sort((a, b) => +b.hasClass('hit') - +a.hasClass('hit') || b.data('size') - a.data('size'));
  cy.batch(() => {
    cy.elements().data('swell', swell);
    for (const node of memories) node.data('girth', swell * (node.data('size') as number));
    const bodies = cy
      .nodes('.memory, .shut')
      .not('.faded')
      .map((node: NodeSingular) => ({ ...bodyOf(node, zoom), weight: 1 + (priority(node) || 0) }));
    const hiddenBy = (box: Box): number =>
      bodies.reduce((sum, body) => sum + (overlap(box, body) ? body.weight : 0), 0);
    const taken = [...covered];
    const named: Box[] = [];
    let leads = Math.max(MIN_LEADS, (view.x2 * view.y2) / PX_PER_LEAD);

    for (const node of memories) {
      const body = bodyOf(node, zoom);
      const { long, short } = node.data() as { long: string; short: string };
      const isSeen = !node.hasClass('faded') && overlap(body, view);
      const isMarked = priority(node) >= MARKED;
      const isHidden = !isMarked && taken.some((other) => within(body, other));
      const free = (isSeen && !isHidden ? [long, short] : [])
        .flatMap((label) => placesBeside(body, measure(label)).map((at) => ({ ...at, label })))
        .filter(({ box }) => within(box, view) && !named.some((other) => overlap(box, other)))
        .filter(({ box }) => !taken.some((other) => overlap(box, other, GAP_PX)))
        .map((place) => ({ ...place, hides: hiddenBy(place.box) }))
        .sort((a, b) => a.hides - b.hides);
      const place = free.find(({ hides }) => hides === 0 || isMarked || leads >= 1);
      if (place) {
        taken.push(place.box);
        named.push(body);
        leads -= 1;
      }
      node.data({
        label: place?.label ?? long,
        side: place?.side ?? 'below',
        font: FONT_PX / zoom,
        halo: 2 / zoom,
      });
      node.toggleClass('named', Boolean(place) || node.hasClass('hover'));
    }
    for (const cluster of clusters) labelCluster(cluster, zoom, taken);
  });
}
