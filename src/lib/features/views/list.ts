import type { Store } from '../../store/store';
import type { Scope } from './cards';
import { search } from '../../search/search';
import {
  allOf,
  CLOSED,
  containsEveryWord,
  CURRENT,
  not,
  TRASHED,
  shownIn,
} from '../../store/queries/conditions';
import { LAST_TRASHED, LAST_UPDATED, MOST_URGENT, NEWEST_FIRST } from '../../store/queries/orders';
import { inScope, toCard, type Card } from './cards';
import { isDocumentPart } from '../../model/documents';

export interface Listed {
  cards: Card[];
  more: boolean;
  warning?: string;
}

/** About what a row shows. */
const EXCERPT_CHARS = 200;

const STATES = {
  current: { holds: CURRENT, order: NEWEST_FIRST },
  open: { holds: allOf(CURRENT, not(CLOSED)), order: MOST_URGENT },
  closed: { holds: allOf(CURRENT, CLOSED), order: LAST_UPDATED },
  trash: { holds: TRASHED, order: LAST_TRASHED },
};

type CardRequest = Scope & { query?: string; state: keyof typeof STATES; limit: number };

export function cardsOf(
  store: Store,
  { query, state, limit, ...args }: CardRequest,
): Listed | Promise<Listed> {
  const { holds, order } = STATES[state];
  const filter = allOf(inScope(args), holds);
  // The trash is not searched, so there every word must occur.
  if (query !== undefined && state !== 'trash') {
    const request = { query, filter, mode: 'hybrid', follow: 'active', limit } as const;
    return search(store, request, ({ hits, snapshot, matcher, warnings }) => ({
      cards: hits.map(({ memory }) =>
        toCard(
          snapshot,
          memory,
          undefined,
          isDocumentPart(memory) ? undefined : matcher.excerpt(memory, EXCERPT_CHARS),
        ),
      ),
      more: hits.length === limit,
      warning: warnings.join(' ') || undefined,
    }));
  }
  // A search finds a document's fragments, but in a list they would bury everything else.
  const listed = allOf(
    filter,
    containsEveryWord(query ?? ''),
    args.kinds.length === 0 && shownIn('overviews'),
  );
  const memories = store.present.select(listed, { order, limit: limit + 1 });
  return {
    cards: memories.slice(0, limit).map((memory) => toCard(store.present, memory)),
    more: memories.length > limit,
  };
}
