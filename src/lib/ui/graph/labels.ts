import type { Core, NodeSingular } from 'cytoscape';

/** On screen, at any zoom. */
const FONT_PX = 11.5;
const CHAR_PX = 6.2;
const LINE_PX = 14;
const GAP_PX = 7;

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

/** Names the memories that matter most, as far as no name covers another or a memory. */
export function placeLabels(cy: Core): void {
  const zoom = cy.zoom();
  const nodes = cy.nodes('.memory').sort((a, b) => priority(b) - priority(a));
  const bodies = nodes.not('.faded').map((node: NodeSingular): Box => {
    const { x, y } = node.renderedPosition();
    const r = (zoom * (node.data('size') as number)) / 2;
    return { x1: x - r, x2: x + r, y1: y - r, y2: y + r };
  });
  const taken: Box[] = [];
  cy.batch(() => {
    for (const node of nodes) {
      const lines = (node.data('label') as string).split('\n');
      const { x, y } = node.renderedPosition();
      const half = (CHAR_PX * Math.max(...lines.map((line) => line.length))) / 2;
      const y1 = y + zoom * ((node.data('size') as number) / 2 + 5);
      const box = { x1: x - half, x2: x + half, y1, y2: y1 + LINE_PX * lines.length };
      const fits =
        !node.hasClass('faded') &&
        !taken.some((other) => overlap(box, other, GAP_PX)) &&
        (priority(node) >= 1_000 || !bodies.some((body) => overlap(box, body, -2)));
      if (fits) taken.push(box);
      node.data({ font: FONT_PX / zoom, halo: 2 / zoom });
      node.toggleClass('named', fits || node.hasClass('hover'));
    }
  });
}
