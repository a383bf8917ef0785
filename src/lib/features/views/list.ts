import { isDocumentPart } from '../../model/documents';
import { liveText } from '../../model/lineage';
import type { Memory } from '../../model/memory';
import { sourceOf } from '../../model/rule-lines';
import type { Matcher } from '../../search/matching';
import { search, type SearchResult } from '../../search/search';
import type { Anchor } from '../../shared/repository';
import {
  allOf,
  CLOSED,
  containsEveryWord,
  CURRENT,
  not,
  numberedAfter,
  shownIn,
  TRASHED,
  withNumbers,
  type Where,
} from '../../store/queries/conditions';
import { LAST_TRASHED, LAST_UPDATED, MOST_URGENT, NEWEST_FIRST } from '../../store/queries/orders';
import type { Snapshot } from '../../store/state/snapshot';
import type { Store } from '../../store/store';
import { toCard, type Card } from './cards';
import { passing, type ListFilter } from './list-filter';

export interface ListedCard extends Card {
  anchors?: Pick<Anchor, 'path' | 'symbol'>[];
  source?: ReturnType<typeof sourceOf>;
}

export interface Listed {
  cards: ListedCard[];
  more: boolean;
  /** The highest number so far. A later arrival has a higher one. */
  top: number;
  /** How many `up_to` has left out. */
  newer: number;
  warning?: string;
}

interface ListRequest extends ListFilter {
  query?: string;
  weak: boolean;
  state: keyof typeof STATES;
  up_to?: number;
  asOf?: number;
}

/** About what a row shows. */
const EXCERPT_CHARS = 200;
/** Hits are read one by one, so "all" of them ends here. */
const MAX_HITS = 2_000;

const STATES = {
  current: { holds: CURRENT, order: NEWEST_FIRST },
  open: { holds: allOf(CURRENT, not(CLOSED)), order: MOST_URGENT },
  closed: { holds: allOf(CURRENT, CLOSED), order: LAST_UPDATED },
  trash: { holds: TRASHED, order: LAST_TRASHED },
};

/** The trash is not searched, so there every word must occur. */
const isSearch = (request: ListRequest): request is ListRequest & { query: string } =>
  request.query !== undefined && request.state !== 'trash';

export function cardsOf(
  store: Store,
  request: ListRequest & { limit: number },
): Listed | Promise<Listed> {
  const { limit, state, up_to } = request;
  const top = (): number => store.log.numbers.next() - 1;
  if (isSearch(request)) {
    return hitsOf(store, request, limit + 1, (memories, { snapshot, matcher, warnings }) => ({
      cards: toCards(store, snapshot, memories.slice(0, limit), matcher),
      more: memories.length > limit,
      top: top(),
      newer: 0,
      warning: warnings.join(' ') || undefined,
    }));
  }
  const { order } = STATES[state];
  const listed = listedBy(request);
  const snapshot = store.at(request.asOf);
  const memories = snapshot.select(allOf(listed, arrivedBy(up_to)), { order, limit: limit + 1 });
  return {
    cards: toCards(store, snapshot, memories.slice(0, limit)),
    more: memories.length > limit,
    top: up_to ?? top(),
    newer: up_to === undefined ? 0 : snapshot.count(allOf(listed, numberedAfter(up_to))),
  };
}

export function uidsOf(store: Store, request: ListRequest): string[] | Promise<string[]> {
  const { up_to = Infinity } = request;
  if (!isSearch(request))
    return store.present.pluck('uid', allOf(listedBy(request), arrivedBy(request.up_to)));
  return hitsOf(store, request, MAX_HITS, (memories) =>
    memories.flatMap(({ uid, number }) => (number <= up_to ? uid : [])),
  );
}

const arrivedBy = (top?: number): Where | undefined =>
  top === undefined ? undefined : not(numberedAfter(top));

const numberIn = (query = ''): number | undefined =>
  /^#[1-9]\d{0,14}$/.test(query) ? Number(query.slice(1)) : undefined;

function listedBy(request: ListRequest): Where {
  const number = numberIn(request.query);
  return allOf(
    passing(request),
    STATES[request.state].holds,
    number ? withNumbers([number]) : containsEveryWord(request.query ?? ''),
    // A search finds a document's fragments, but in a list they would bury everything else.
    request.kinds.length === 0 && shownIn('overviews'),
  );
}

/** `#13` finds that memory, however it stands, and then the texts that say so. */
function hitsOf<T>(
  store: Store,
  request: ListRequest & { query: string },
  limit: number,
  read: (memories: Memory[], result: SearchResult) => T,
): Promise<T> {
  const { query, state, weak, asOf } = request;
  const number = numberIn(query);
  const filter = allOf(passing(request), STATES[state].holds);
  const how = { onlyMatches: !weak, semanticWeight: number ? 0 : undefined };
  const asked = { query, filter, mode: 'hybrid', follow: 'active', limit, asOf, ...how } as const;
  return search(store, asked, (result) => {
    const { hits, snapshot } = result;
    const named = number ? snapshot.select(allOf(passing(request), withNumbers([number]))) : [];
    const others = hits.map(({ memory }) => memory).filter((memory) => memory.number !== number);
    return read([...named, ...others], result);
  });
}

function toCards(
  { anchors }: Store,
  snapshot: Snapshot,
  memories: Memory[],
  matcher?: Matcher,
): ListedCard[] {
  const anchored = anchors.of(memories.map(({ uid }) => uid));
  return memories.map((memory) => {
    const excerpt = isDocumentPart(memory) ? undefined : matcher?.excerpt(memory, EXCERPT_CHARS);
    return {
      ...toCard(snapshot, memory, undefined, excerpt),
      anchors: anchored
        .get(memory.uid)
        ?.anchors.filter(({ name }) => liveText(memory).includes(name))
        .map(({ path, symbol }) => ({ path, symbol })),
      source: sourceOf(memory.metadata),
    };
  });
}
