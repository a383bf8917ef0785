import type { Transaction } from '../store/log/transaction';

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

/** Links two memories in both directions, or with null unlinks them. */
export function connect(tx: Transaction, from: string, to: string, type: EdgeType | null): void {
  tx.setLink(from, to, type);
  tx.setLink(to, from, type && REVERSE_EDGES[type]);
}
