import { EDGE_TYPES, REVERSE_EDGES, type EdgeType } from '../../model/edges';

export type LinkArguments = { from_id: number; to_id: number; edge_type: EdgeType };

/** What `memory_link` needs to make a link that one memory sees as `type`, such as `extended_by`. */
export function linkBetween(one: number, other: number, type: string): LinkArguments | undefined {
  const edge_type = EDGE_TYPES.find((name) => name === type || REVERSE_EDGES[name] === type);
  const [from_id, to_id] = edge_type === type ? [one, other] : [other, one];
  return edge_type && { from_id, to_id, edge_type };
}
