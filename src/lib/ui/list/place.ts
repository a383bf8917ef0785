/** Where the reader was in each list, for when they come back to it. */
import type { Extent } from './feed.svelte';

export interface Place extends Extent {
  href: string;
  scrollTop: number;
  selected: string[];
  /** The row with the focus, or else the first in view: its key, its index and its height on the screen. */
  row?: { key: string; index: number; y: number; focused: boolean };
}

const places = new Map<string, Place>();

export const scrollerOf = (list: Element): Element => list.closest('[role=region]')!;
const rowsOf = (list: Element): HTMLElement[] => [
  ...list.querySelectorAll<HTMLElement>('[data-key]'),
];
const topOf = (element: Element): number => element.getBoundingClientRect().top;

export function cursorIn(list: Element): Place['row'] {
  const rows = rowsOf(list);
  const focus = rows.findIndex((row) => row.contains(document.activeElement));
  const edge = topOf(scrollerOf(list));
  const index = focus >= 0 ? focus : rows.findIndex((row) => topOf(row) >= edge);
  const row = rows[index];
  return row && { key: row.dataset.key!, index, y: topOf(row), focused: focus >= 0 };
}

/** If that row has gone, the one that has taken its place. */
export function focusAgain(
  list: Element,
  { key, index, focused }: NonNullable<Place['row']>,
): Element | undefined {
  const rows = rowsOf(list);
  const row = rows.find(({ dataset }) => dataset.key === key) ?? rows[index] ?? rows.at(-1);
  if (focused) row?.querySelector<HTMLElement>('[data-row]')?.focus({ preventScroll: true });
  return row;
}

export function keepPlace(
  { pathname, href }: URL,
  list: Element,
  rest: Extent & Pick<Place, 'selected'>,
): void {
  places.set(pathname, {
    ...rest,
    href,
    scrollTop: scrollerOf(list).scrollTop,
    row: cursorIn(list),
  });
}

/** It is given once. */
export function takePlace({ pathname, href }: URL): Place | undefined {
  const place = places.get(pathname);
  places.delete(pathname);
  return place?.href === href ? place : undefined;
}

export function goBackTo(list: Element, { scrollTop, row }: Place): void {
  const found = row && focusAgain(list, row);
  if (found && scrollTop > 0) scrollerOf(list).scrollTop += topOf(found) - row.y;
}
