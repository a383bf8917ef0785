/**
 * What a memory does to an earlier one: it replaces it whole, or outdates some of its statements.
 * That is kept apart from links, so that linking two memories never changes which one is current.
 */
import { around, textOf, without, type Span } from '../text/spans';
import { claimsIn } from '../text/statements';
import { preview } from '../shared/preview';

/** The two halves of a replacement: what the newer memory sees, and what the older one does. */
export type LineageType = 'supersedes' | 'superseded_by';

export function isLineage(type: string | null | undefined): type is LineageType {
  return type === 'supersedes' || type === 'superseded_by';
}

/** Words of a memory. `start` tells them from the same words elsewhere in it. */
export interface Quote {
  text: string;
  start: number;
}

/** What a later memory does to a statement. `holds` is the word of someone who was asked. */
export type Standing = 'outdated' | 'suspected' | 'holds';

export interface Mark extends Quote {
  /** The uid of the later memory. */
  by: string;
  standing: Standing;
}

export type Outdated = Omit<Mark, 'standing'>;

export function spanOf({ start, text }: Quote): Span {
  return { start, end: start + text.length };
}

export function quoteOf(content: string, { start, end }: Span): Quote {
  return { text: content.slice(start, end), start };
}

/** Between two characters of one word, or of a number such as 20.11. */
const INSIDE_WORD = /(?<=[\p{Cased}\p{N}])(?=[\p{Cased}\p{N}\p{M}]|[.,:]\d)|(?<=\d[.,:])(?=\d)/uy;

/** Where a text has these words, and not just the start or the end of longer ones. */
export function placesOf(content: string, text: string): number[] {
  const cutsWord = (at: number): boolean => {
    INSIDE_WORD.lastIndex = at;
    return INSIDE_WORD.test(content);
  };
  const places: number[] = [];
  for (let at = content.indexOf(text); text && at >= 0; at = content.indexOf(text, at + 1))
    if (!cutsWord(at) && !cutsWord(at + text.length)) places.push(at);
  return places;
}

/** The place of words that a text has exactly once. */
export function quoteOnce(content: string, text: string): Quote | undefined {
  const [start, second] = placesOf(content, text);
  return start === undefined || second !== undefined ? undefined : { text, start };
}

/**
 * Where a quote stands in a text that may have been edited since. `earlier` are the texts that it
 * had. Nowhere, once its words are gone, or cannot be told from the same words in another place.
 */
export function locate(
  content: string,
  { text, start }: Quote,
  earlier: string[] = [],
): Quote | undefined {
  const places = placesOf(content, text);
  if (places.includes(start)) return { text, start };
  const quoted = earlier.findLast((one) => one.startsWith(text, start));
  const before = quoted === undefined ? [start] : placesOf(quoted, text);
  const place = places.length === before.length ? places[before.indexOf(start)] : undefined;
  return place === undefined ? undefined : { text, start: place };
}

export interface Worded {
  content: string;
  outdated: Outdated[];
  superseded?: boolean;
}

/** A memory's text with `…` in place of what is outdated. An earlier version is history as a whole. */
export function liveText({ content, outdated, superseded }: Worded): string {
  return superseded ? content : without(content, outdated.map(spanOf));
}

export function previewOf(memory: Worded, chars: number, ellipsis?: string): string {
  return preview(liveText(memory), chars, ellipsis);
}

/** Whether anything but headings, lead-ins and punctuation lies outside the quotes. */
export function saysMoreThan(content: string, quotes: Quote[]): boolean {
  const holes = quotes.map(spanOf);
  for (const claim of claimsIn(content))
    if (around(claim, holes).some((left) => /[\p{L}\p{N}]/u.test(textOf(content, left))))
      return true;
  return false;
}
