import type { Core, NodeSingular } from 'cytoscape';

/** On screen, at any zoom. */
const FONT_PX = 11.5;
const CLUSTER_FONT_PX = 15;
const CHAR_PX = 5.8;
const LINE_PX = 14;
const GAP_PX = 5;
/** Zoomed out beyond this scale, memories swell, so that they can still be seen and hit. */
const SMALLEST_SCALE = 0.6;
const MAX_SWELL = 2.5;

interface Box {
  x1: number;
  x2: number;
  y1: number;
  y2: number;
}

const overlap = (a: Box, b: Box, gap: number): boolean =>
  a.x1 < b.x2 + gap && b.x1 < a.x2 + gap && a.y1 < b.y2 + gap && b.y1 < a.y2 + gap;

function priority(node: NodeSingular): number {
  const marks = ['hit', 'near', 'chosen'].findLastIndex((name) => node.hasClass(name));
  return 1_000 * (marks + 1) + (node.data('rank') as number);
}

/** A cluster's name is as big as fits, and its figures come when there is room. */
function labelCluster(node: NodeSingular, zoom: number): void {
  const { name, figures, size } = node.data() as { name: string; figures: string; size: number };
  const width = zoom * size;
  const lines = [name, ...figures.split('\n')].slice(0, width > 95 ? 3 : width > 52 ? 2 : 1);
  const longest = Math.max(...lines.flatMap((line) => line.split('\n')).map((l) => l.length));
  const font = Math.min(CLUSTER_FONT_PX, width / 5, (1.45 * width) / longest);
  node.data({ label: lines.join('\n'), font: font / zoom });
}

/** Names the memories that matter most, as far as no name covers another or a memory. */
export function placeLabels(cy: Core): void {
  const zoom = cy.zoom();
  const swell = Math.min(MAX_SWELL, Math.max(1, SMALLEST_SCALE / zoom));
  const girthOf = (node: NodeSingular): number =>
    (node.hasClass('memory') ? swell : 1) * (node.data('size') as number);
  const nodes = cy.nodes('.memory').sort((a, b) => priority(b) - priority(a));
  const bodies = cy
    .nodes('.memory, .shut')
    .not('.faded')
    .map((node: NodeSingular): Box => {
      const { x, y } = node.renderedPosition();
      const r = (zoom * girthOf(node)) / 2;
      return { x1: x - r, x2: x + r, y1: y - r, y2: y + r };
    });
  const taken: Box[] = [];
  cy.batch(() => {
    cy.elements().data('swell', swell);
    for (const cluster of cy.nodes('.shut')) labelCluster(cluster, zoom);
    for (const node of nodes) {
      const lines = (node.data('label') as string).split('\n');
      const { x, y } = node.renderedPosition();
      const half = (CHAR_PX * Math.max(...lines.map((line) => line.length))) / 2;
      const [height, reach] = [LINE_PX * lines.length, zoom * (girthOf(node) / 2 + 5) + 1];
      const sides = [y + reach, y - reach - height].map((y1): Box => {
        return { x1: x - half, x2: x + half, y1, y2: y1 + height };
      });
      const free = sides.filter((side) => !taken.some((other) => overlap(side, other, GAP_PX)));
      const clear = free.find((side) => !bodies.some((body) => overlap(side, body, 0)));
      const box = !node.hasClass('faded') && (clear ?? (priority(node) >= 1_000 && free[0]));
      if (box) taken.push(box);
      node.data({ font: FONT_PX / zoom, halo: 2 / zoom, girth: girthOf(node) });
      node.toggleClass('above', box === sides[1]);
      node.toggleClass('named', Boolean(box) || node.hasClass('hover'));
    }
  });
}
