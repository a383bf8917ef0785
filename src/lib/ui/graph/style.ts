import type { Css, EdgeSingular, NodeSingular, StylesheetJson } from 'cytoscape';
import type { AppKind } from '../../model/kinds';
import { EDGE_STYLES } from './edge-styles';

const SHAPES: Record<AppKind, Css.NodeShape> = {
  note: 'ellipse',
  todo: 'round-rectangle',
  issue: 'diamond',
  document: 'hexagon',
  fragment: 'triangle',
};

export const FONT = '"Inter Variable", system-ui, sans-serif';

/** The colours of the ring around a cluster, which shows what it holds. */
export const RING = ['bad', 'issue', 'todo', 'document', 'note'] as const;

/** A canvas knows no CSS variables, so their present values are read off an element. */
function colourOf(container: HTMLElement, name: string): string {
  container.style.color = `var(--${name})`;
  return getComputedStyle(container).color;
}

/** Lines keep up with the memories, which swell when zoomed out. */
const swollen =
  (size: number) =>
  (element: NodeSingular | EdgeSingular): number =>
    size * ((element.data('swell') as number | undefined) ?? 1);

/** A distance that is the same on screen at any zoom. */
const gap =
  (times: number) =>
  (node: NodeSingular): number =>
    2 * times * (node.data('halo') as number);

export function stylesheet(container: HTMLElement): StylesheetJson {
  const colour = (name: string): string => colourOf(container, name);
  const rule = (selector: string, style: Css.Node | Css.Edge): StylesheetJson[number] => ({
    selector,
    style,
  });
  return [
    rule('core', { 'active-bg-opacity': 0 } as Css.Node),
    rule('node', {
      width: 'data(girth)',
      height: 'data(girth)',
      color: colour('text'),
      'font-family': FONT.replaceAll('"', ''),
      'font-size': 'data(font)',
      'text-wrap': 'wrap',
      'overlay-opacity': 0,
      'z-index-compare': 'manual',
      'z-index': 3,
    }),
    rule('node.named', {
      label: 'data(label)',
      'text-valign': 'bottom',
      'text-margin-y': gap(1),
      'line-height': 1.15,
      'text-background-color': colour('surface'),
      'text-background-opacity': 0.85,
      'text-background-padding': (node: NodeSingular) => `${gap(0.5)(node)}px`,
      'z-index': 4,
    }),
    rule('node.named[side = "above"]', { 'text-valign': 'top', 'text-margin-y': gap(-1) }),
    ...(['left', 'right'] as const).map((side) =>
      rule(`node.named[side = "${side}"]`, {
        'text-valign': 'center',
        'text-halign': side,
        'text-margin-x': gap(side === 'left' ? -1.5 : 1.5),
        'text-margin-y': 0,
      }),
    ),
    ...Object.entries(SHAPES).map(([kind, shape]) =>
      rule(`node.${kind}`, {
        shape,
        'background-color': colour(kind),
        'border-color': colour(kind),
      }),
    ),
    // So that it is plain which of several neighbours a name belongs to.
    rule('node.memory', { 'background-opacity': 0.5 }),
    rule('node.named', { 'background-opacity': 1 }),
    rule('node.closed, node.superseded', {
      'background-color': colour('surface'),
      'border-width': 2,
      color: colour('muted'),
    }),
    rule('node.superseded', { 'border-color': colour('muted'), 'border-style': 'dashed' }),
    rule('node.contradicted', {
      'outline-color': colour('bad'),
      'outline-width': swollen(2.5),
      'outline-offset': swollen(3),
    }),
    rule('node.cluster', {
      label: 'data(label)',
      'text-valign': 'center',
      'line-height': 1.3,
      'font-weight': 500,
      'text-outline-color': colour('cluster'),
      'text-outline-width': 'data(halo)',
      'background-color': colour('cluster'),
      'border-color': colour('note'),
    }),
    rule('node.cluster.shut', {
      'pie-size': '100%',
      'pie-hole': '92%',
      ...Object.fromEntries(
        RING.flatMap((name, index) => [
          [`pie-${index + 1}-background-color`, colour(name)],
          [`pie-${index + 1}-background-size`, `data(${name})`],
          [`pie-${index + 1}-background-opacity`, name === 'note' ? 0.45 : 1],
        ]),
      ),
    } as Css.Node),
    rule('node.cluster.hover', { 'border-width': 2 }),
    rule('node.cluster.open', {
      label: '',
      'background-opacity': 0.22,
      'border-width': 1.5,
      'border-opacity': 0.3,
      events: 'no',
      'z-index': 0,
    }),
    rule('node.hit, node.chosen', {
      'underlay-color': colour('issue'),
      'underlay-opacity': 0.35,
      'underlay-padding': 9,
      'underlay-shape': 'ellipse',
    }),
    rule('node.chosen', { 'underlay-color': colour('note'), 'font-weight': 600, 'z-index': 5 }),
    rule('edge', {
      'curve-style': 'straight',
      'arrow-scale': 0.8,
      events: 'no',
      'z-index-compare': 'manual',
      'z-index': 1,
    }),
    ...Object.entries(EDGE_STYLES).map(([type, style]) =>
      rule(`edge.${type}`, {
        width: swollen(style.width),
        'line-color': colour(style.colour),
        'line-style': style.dash ? 'dashed' : 'solid',
        'line-dash-pattern': style.dash ?? [1, 0],
        'target-arrow-color': colour(style.colour),
        'target-arrow-shape': style.arrow ? 'triangle' : 'none',
      }),
    ),
    rule('edge.bundle', { width: 'data(width)', opacity: 0.5 }),
    // A memory's links into other clusters would be a hairball if all were drawn.
    rule('edge.far', { display: 'none' }),
    rule('edge.far.near', { display: 'element' }),
    rule('.faded', { opacity: 0.22 }),
    rule('node.hover', { opacity: 1, 'z-index': 6 }),
  ];
}
