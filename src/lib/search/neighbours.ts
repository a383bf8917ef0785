import { allOf, CURRENT, visibleTo } from '../store/queries/conditions';
import type { Memory } from '../model/memory';
import type { Store } from '../store/store';
import type { Embedded } from '../store/indexes/embeddings';
import type { Hit } from './follow';
import { rankByMeaning } from './rank';

/** The current memories nearest to one, among those that its project sees. The score is the cosine. */
export function neighbours(
  store: Store,
  memory: Memory,
  embedded: Embedded | null = store.embeddings.stored(memory.textId),
  count = 5,
): Hit[] {
  if (!embedded) return [];
  const scope = store.textIds(store.present, allOf(visibleTo(memory.project), CURRENT));
  return rankByMeaning(store, embedded, scope, count + 1)
    .filter(({ textId }) => textId !== memory.textId)
    .slice(0, count)
    .map(({ textId, score }) => ({ memory: store.present.byText(textId)!, score }));
}
