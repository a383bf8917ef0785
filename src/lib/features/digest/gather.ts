/** Collects what is known about a topic, for digests and contexts. */
import { kindsOf } from '../../model/kind-of';
import { isShownIn } from '../../model/kinds';
import { LIMITS } from '../../shared/limits';
import type { Judge } from '../../model/ports';
import type { Hit } from '../../search/follow';
import { Matcher } from '../../search/matching';
import { newerFirst, withSuccessors } from '../../search/newer';
import { Scope } from '../../search/scope';
import { rankHybrid, type Query } from '../../search/rank';
import { cosine } from '../../store/indexes/vector-index';
import { allOf, CURRENT, SUPERSEDED, type Where, shownIn } from '../../store/queries/conditions';
import { isCurrentMemory, isLiveMemory, type Memory } from '../../model/memory';
import type { Snapshot } from '../../store/state/snapshot';
import type { Store } from '../../store/store';
import { isStopWord } from '../../text/language';
import { head } from '../../shared/preview';
import { queryTerms } from '../../text/terms';
import { equalLikeness, judgeLikeness } from '../tidy/likeness';

/** A search always has a best hit. One this far from the topic must share a word with it. */
const MIN_SIMILARITY = 0.25;
/** Hits this near each other are put to the judge, which takes a tenth of a second for each pair. */
const REPEAT_SIMILARITY = 0.75;
const MAX_JUDGED_PAIRS = 12;

export const IS_REPLACED = allOf(SUPERSEDED, shownIn('history'));

export interface CollapsedHit extends Hit {
  /** The numbers of the hits that only repeat this one. */
  duplicates?: number[];
}

/** The memories that meet a condition and bear on the query, best first. */
export function about(store: Store, query: Query, filter: Where, count: number): Hit[] {
  const terms = new Set(queryTerms(query.text).filter((term) => !isStopWord(term)));
  const sharesWord = ({ content, tags }: Memory): boolean =>
    queryTerms([head(content, LIMITS.contentChars), ...tags].join(' ')).some((term) =>
      terms.has(term),
    );
  return rankHybrid(store, query, store.textIds(store.present, filter), count).flatMap(
    ({ textId, score, similarity }) => {
      const memory = store.present.byText(textId)!;
      // Without a vector, it was a keyword that found it.
      const bears = similarity === 0 || similarity >= MIN_SIMILARITY || sharesWord(memory);
      return bears ? [{ memory, score }] : [];
    },
  );
}

/** Current memories about the query, and those that replaced one: they may not share its words. */
export function currentAbout(store: Store, query: Query, filter: Where, count: number): Hit[] {
  const { present } = store;
  const current = allOf(filter, shownIn('digests'), CURRENT);
  const scope = Scope.of(store.textIds(present, current));
  const successors = about(store, query, allOf(filter, IS_REPLACED), count).flatMap(
    ({ memory, score }) =>
      present
        .byUids(present.chains.heads(memory.uid))
        .filter(({ textId }) => scope.has(textId))
        .map((successor) => ({ memory: successor, score })),
  );
  const hits = [...about(store, query, current, count), ...successors];
  hits.sort((a, b) => b.score - a.score);
  const matcher = new Matcher(store, query);
  return newerFirst(
    present,
    withSuccessors(present, hits, { scope, matcher, limit: count }),
    matcher,
  );
}

/** Collapses hits that say the same. Nearness only nominates a pair: without a judge, only equal ones go. */
export async function collapseDuplicates(
  store: Store,
  hits: Hit[],
  getJudge: () => Promise<Judge | null>,
): Promise<CollapsedHit[]> {
  const vectors = new Map(
    hits.map(({ memory }) => [memory.uid, store.embeddings.stored(memory.textId)?.vectors[0]]),
  );
  let judged = 0;
  const repeatOf = async (a: Memory, b: Memory): Promise<{ keep: Memory; drop: Memory } | void> => {
    if (!isShownIn('comparisons', a) || !isShownIn('comparisons', b)) return;
    const [first, second] = [vectors.get(a.uid), vectors.get(b.uid)];
    if (first && second && cosine(first, second) < REPEAT_SIMILARITY) return;
    const [older, newer] = a.createdAt <= b.createdAt ? [a, b] : [b, a];
    const equal = equalLikeness(older, newer);
    if (equal) return equal.repeat;
    // Someone has said, or is being asked, how two linked memories stand.
    const { forward, doubt } = store.present.relation(newer.uid, older.uid);
    if (!first || !second || (forward && doubt?.suspected !== 'duplicate')) return;
    const judge = judged++ < MAX_JUDGED_PAIRS && (await getJudge());
    if (judge) return (await judgeLikeness(judge, older, newer)).repeat;
  };

  const kept: CollapsedHit[] = [];
  next: for (const hit of hits) {
    for (const other of kept) {
      const repeat = await repeatOf(other.memory, hit.memory);
      if (!repeat) continue;
      other.memory = repeat.keep;
      other.duplicates = [...(other.duplicates ?? []), repeat.drop.number];
      continue next;
    }
    kept.push({ ...hit });
  }
  // The store may have changed while the judge was reading.
  return kept.flatMap((hit) => {
    const memory = store.present.byUid(hit.memory.uid);
    return memory && isCurrentMemory(memory) ? [{ ...hit, memory }] : [];
  });
}

/** Each hit, and the memories that were collapsed into it. */
export function withCollapsed(present: Snapshot, hits: CollapsedHit[]): Memory[] {
  return hits.flatMap(({ memory, duplicates = [] }) => [
    memory,
    ...duplicates.flatMap((number) => present.byNumber(number) ?? []),
  ]);
}

/** What these memories say was discarded, and what they replaced, the latest version first. */
export function discardedBy({ present, decisions }: Store, memories: Memory[]): Memory[] {
  const notes = memories.filter((memory) => isShownIn('history', memory));
  const earlier = present.chains.predecessors(notes.map(({ uid }) => uid));
  const found = notes
    .flatMap((memory, index) => [
      ...(memory.superseded || kindsOf(memory).includes('rejection') ? [memory] : []),
      ...present
        .byUids(earlier[index]!)
        .sort((a, b) => b.createdAt - a.createdAt || b.number - a.number),
    ])
    .filter((memory) => isLiveMemory(memory) && !decisions.wasMerged(memory.uid));
  return [...new Map(found.map((memory) => [memory.uid, memory])).values()];
}

export interface Hop {
  from: number;
  to: number;
  hop: number;
  edge_type: string;
}

/** The links that lead from these memories to current ones, breadth first. */
export function linksFrom(present: Snapshot, start: Memory[], hops: number, max: number): Hop[] {
  const found: Hop[] = [];
  const reached = new Map(start.map(({ uid, number }) => [uid, { number, hop: 0 }]));
  const listed = new Set<string>();
  for (const [uid, { number, hop }] of reached) {
    if (hop >= hops) break;
    for (const edge of present.edges(uid)) {
      if (!edge.current || listed.has(`${edge.number} ${number}`)) continue;
      if (found.length === max) return found;
      listed.add(`${number} ${edge.number}`);
      found.push({ from: number, to: edge.number, hop: hop + 1, edge_type: edge.type });
      if (!reached.has(edge.uid)) reached.set(edge.uid, { number: edge.number, hop: hop + 1 });
    }
  }
  return found;
}
