import type { EdgeType } from '../../model/edges';

interface EdgeStyle {
  /** The name of a CSS variable. */
  colour: string;
  width: number;
  dash?: [number, number];
  arrow?: true;
}

/** For the canvas and its legend. No two differ by colour alone. */
export const EDGE_STYLES: Record<EdgeType, EdgeStyle> = {
  related_to: { colour: 'edge', width: 1.2 },
  references: { colour: 'document', width: 1.2, dash: [2, 3], arrow: true },
  implements: { colour: 'todo', width: 2, arrow: true },
  extends: { colour: 'fragment', width: 1, arrow: true },
  supersedes: { colour: 'muted', width: 1.4, dash: [7, 4], arrow: true },
  contradicts: { colour: 'bad', width: 3 },
};
