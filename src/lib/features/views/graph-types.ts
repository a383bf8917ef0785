import type { EdgeType } from '../../model/edges';
import type { AppKind } from '../../model/kinds';

export interface GraphNode {
  id: number;
  /** The open cluster that it is in, or '' at the top. */
  parent: string;
  kind: AppKind;
  text: string;
  superseded: boolean;
  closed: boolean;
  contradicted: boolean;
  /** It is pinned, a rule or a rejection, so it binds agents. */
  binds?: 'pinned' | 'rule' | 'rejection';
  /** For a document: how many fragments it has. */
  fragments?: number;
  /** It belongs to another cluster, and is shown as a neighbour of this memory. */
  guestOf?: number;
}

export interface GraphCluster {
  /** Its path: the parent's id, a slash and its own key. */
  id: string;
  parent: string;
  label: string;
  count: number;
  kinds: Partial<Record<AppKind, number>>;
  /** How many of its memories are contradicted, and how many are among `hits`. */
  contradicted: number;
  hits: number;
}

/** Between memories, named by their numbers, or closed clusters. */
export interface GraphEdge {
  from: string;
  to: string;
  type: EdgeType;
  count: number;
}

export interface Graph {
  nodes: GraphNode[];
  clusters: GraphCluster[];
  edges: GraphEdge[];
  /** The open clusters, outermost first. */
  path: string[];
  total: number;
  /** Pass it on later calls, and the clusters stay as they are while memories arrive. */
  horizon: number;
  /** When the first memory was written. */
  since: number | null;
  /** The time that it shows, unless that is the present. */
  at?: number;
}
