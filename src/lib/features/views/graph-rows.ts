/** All that the graph needs of every memory and link. */
import { EDGE_TYPES, REVERSE_EDGES, type EdgeType } from '../../model/edges';
import type { AppKind } from '../../model/kinds';
import { allOf, CURRENT, LIVE, shownIn } from '../../store/queries/conditions';
import type { Outline } from '../../store/rows';
import type { Snapshot } from '../../store/state/snapshot';
import { inScope, type Scope } from './cards';

export interface Link {
  from: Outline;
  to: Outline;
  type: EdgeType;
}

/** In the order of their numbers. */
export function readRows({ bulk }: Snapshot, scope: Scope, superseded: boolean): Outline[] {
  const kinds: AppKind[] = scope.kinds.includes('document')
    ? [...scope.kinds, 'fragment']
    : scope.kinds;
  return bulk.outlines(
    allOf(inScope({ ...scope, kinds }), superseded ? LIVE : CURRENT, shownIn('graph')),
  );
}

/** Each link between two of the rows, once, although both directions are stored. */
export function readLinks({ bulk }: Snapshot, rows: Outline[]): Link[] {
  const byUid = new Map(rows.map((row) => [row.uid, row]));
  const links = new Map<string, Link>();
  for (const [source, target, type] of bulk.edges(EDGE_TYPES)) {
    let [from, to] = [byUid.get(source), byUid.get(target)];
    if (!from || !to) continue;
    if (REVERSE_EDGES[type] === type && from.number > to.number) [from, to] = [to, from];
    links.set(`${from.number} ${to.number}`, { from, to, type });
  }
  return [...links.values()];
}
