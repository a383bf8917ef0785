/** Which memories are worth putting before an agent that has not asked for any. */
import type { Query } from '../search/rank';
import { recall } from '../search/recall';
import type { Scope } from '../search/scope';
import type { Store } from '../store';

const MIN_SCORE = 0.3;

/** The text ids, best first. None when nothing bears on the prompt. */
export function relevantTexts(store: Store, scope: Scope, query: Query, typed: string): number[] {
  return recall(store, store.present, scope, { ...query, typed, count: 5 })
    .filter(({ score }) => score >= MIN_SCORE)
    .map(({ textId }) => textId);
}
