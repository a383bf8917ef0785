import { eligible, followChains, type Follow } from '../../search/follow';
import {
  allOf,
  containsEveryWord,
  STANDS_ALONE,
  TRASHED,
  type Where,
} from '../../store/queries/conditions';
import type { Memory } from '../../model/memory';
import { byImportance, NEWEST_FIRST } from '../../store/queries/orders';
import type { Snapshot } from '../../store/state/snapshot';
import type { Store } from '../../store/store';

interface Listing {
  query?: string;
  follow?: Follow;
  limit: number;
  offset: number;
  sort_by_importance?: boolean;
  trashed?: boolean;
}

/** One page of memories, and whether there are more. */
export function listMemories(
  store: Store,
  scope: { filter: Where; asOf?: number },
  { follow = 'active', ...args }: Listing,
): { snapshot: Snapshot; memories: Memory[]; rest: boolean } {
  const filter = allOf(
    scope.filter,
    args.trashed ? allOf(TRASHED, STANDS_ALONE) : eligible(follow),
    containsEveryWord(args.query ?? ''),
  );
  const snapshot = store.at(scope.asOf);
  const order = args.sort_by_importance ? byImportance(store.now()) : NEWEST_FIRST;
  const count = args.limit === -1 ? Number.MAX_SAFE_INTEGER - 1 : args.limit;

  let memories: Memory[];
  if (args.trashed || follow === 'active' || follow === 'all') {
    memories = snapshot.select(filter, { order, limit: count + 1, offset: args.offset });
  } else {
    const hits = snapshot.select(filter, { order }).map((memory) => ({ memory, score: 0 }));
    memories = followChains(snapshot, hits, follow, args.offset + count + 1)
      .slice(args.offset)
      .map(({ memory }) => memory);
  }
  return { snapshot, memories: memories.slice(0, count), rest: memories.length > count };
}
