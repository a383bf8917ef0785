/** One memory as it was at the time that the graph shows. */
import type { Quote } from '../../model/lineage';
import type { Store } from '../../store/store';
import { toCard, type Card } from './cards';

export interface PastMemory extends Card {
  outdated: (Quote & { by: number })[];
  links: { type: string; card: Card }[];
  moreLinks: number;
  /** Whether its text or its standing is another today. */
  hasChanged: boolean;
}

const MAX_LINKS = 100;
const LINK_CHARS = 160;

/** Null if it was written later. */
export function pastMemory(store: Store, number: number, time: number): PastMemory | null {
  const today = store.present.requireAny(number);
  const past = store.at(time);
  const memory = past.byUid(today.uid);
  if (!memory) return null;
  const edges = past.edges(memory.uid);
  const [was, is] = [memory, today].map(({ content, outdated, superseded, trashedAt, sameAs }) =>
    JSON.stringify([content, outdated, superseded, trashedAt, sameAs]),
  );
  return {
    ...toCard(past, memory, Infinity, memory.content),
    outdated: memory.outdated.map(({ text, start, by }) => ({
      text,
      start,
      by: store.present.numberOf(by)!,
    })),
    links: edges
      .slice(0, MAX_LINKS)
      .map(({ uid, type }) => ({ type, card: toCard(past, past.byUid(uid)!, LINK_CHARS) })),
    moreLinks: Math.max(0, edges.length - MAX_LINKS),
    hasChanged: was !== is,
  };
}
