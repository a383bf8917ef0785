/** Each edge type that can be asked for, and what the other memory sees. */
export const REVERSE_EDGES = {
  references: 'referenced_by',
  implements: 'implemented_by',
  supersedes: 'superseded_by',
  extends: 'extended_by',
  contradicts: 'contradicts',
  related_to: 'related_to',
} as const;

export type EdgeType = keyof typeof REVERSE_EDGES;

export const EDGE_TYPES = Object.keys(REVERSE_EDGES) as EdgeType[];
