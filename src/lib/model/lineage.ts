/**
 * What a memory does to an earlier one: it replaces it whole, or outdates some of its statements.
 * That is kept apart from links, so that linking two memories never changes which one is current.
 */
import { without, type Span } from '../text/spans';
import { isHeading } from '../text/statements';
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

/** Where a quote stands in a text that may have been edited since. Nowhere, once its words are gone. */
export function locate<T extends Quote>(content: string, quote: T): T | undefined {
  if (content.startsWith(quote.text, quote.start)) return quote;
  const start = content.indexOf(quote.text);
  return start < 0 ? undefined : { ...quote, start };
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
  return without(content, quotes.map(spanOf))
    .split('\n')
    .some((line) => !isHeading(line));
}
