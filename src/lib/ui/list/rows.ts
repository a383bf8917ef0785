import type { Listed, ListedCard } from '../../features/views/list';

export interface ListRow {
  card: ListedCard;
  /** It has left the list, and is only still there so that the rows below it stay put. */
  gone?: boolean;
}

/** The rows in their places, with what a newer answer says of them. `waiting` found no place yet. */
export function keptStill(
  rows: ListRow[],
  { cards, more }: Pick<Listed, 'cards' | 'more'>,
): { rows: ListRow[]; waiting: number } {
  const fresh = new Map(cards.map((card) => [card.uid, card]));
  const known = new Set(rows.map(({ card }) => card.uid));
  const lastKept = rows.findLastIndex(({ card }) => fresh.has(card.uid));
  const kept = rows.map(({ card, gone }, place): ListRow => {
    if (fresh.has(card.uid)) return { card: fresh.get(card.uid)! };
    // The last rows may only have been pushed off the page.
    return { card, gone: gone || !more || place < lastKept };
  });
  const after =
    lastKept < 0 ? [] : cards.slice(cards.findLastIndex(({ uid }) => known.has(uid)) + 1);
  return {
    rows: [...kept, ...after.map((card) => ({ card }))],
    waiting: cards.filter(({ uid }) => !known.has(uid)).length - after.length,
  };
}

/** The uids of the rows that are still in the list, and those of `all` that have no row. */
export function withUnloaded(rows: ListRow[], all: string[]): string[] {
  const loaded = new Set(rows.map(({ card }) => card.uid));
  const shown = rows.flatMap(({ card, gone }) => (gone ? [] : card.uid));
  return [...shown, ...all.filter((uid) => !loaded.has(uid))];
}
