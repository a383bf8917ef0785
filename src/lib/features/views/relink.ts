import { EDGE_TYPES, REVERSE_EDGES, type EdgeType } from '../../model/edges';
import { refTo, type Ref } from '../../shared/calls';

export type LinkArguments = { from_id: Ref; to_id: Ref; edge_type: EdgeType };

/** What `memory_link` needs to make a link that one memory sees as `type`, such as `extended_by`. */
export function linkBetween(one: Ref, other: Ref, type: string): LinkArguments | undefined {
  const edge_type = EDGE_TYPES.find((name) => name === type || REVERSE_EDGES[name] === type);
  const [from, to] = edge_type === type ? [one, other] : [other, one];
  return edge_type && { from_id: refTo(from), to_id: refTo(to), edge_type };
}
