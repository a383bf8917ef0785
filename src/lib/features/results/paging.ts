/** Keeps an agent's results under the size at which its client warns or cuts. */
import { LIMITS } from '../../shared/limits';
import { head } from '../../shared/preview';
import type { Call } from '../call';

/** On the safe side for JSON: three ASCII characters to a token, and one for any other. */
export function estimateTokens(value: unknown): number {
  const json = JSON.stringify(value);
  const wide = json.length - json.replace(/[\u0080-\uffff]/g, '').length;
  return wide + (json.length - wide) / 3;
}

export function fits(call: Call, value: unknown): boolean {
  return !call.paged || estimateTokens(value) <= LIMITS.resultTokens;
}

export interface Paging {
  next_offset?: number;
  more?: string;
}

/**
 * Whole records while they fit, and at least one. `rest` says that the source goes on after `all`,
 * as it does past a limit. `used` counts the tokens of what else the result holds.
 */
export function page<Source, T>(
  call: Call,
  all: Source[],
  offset: number,
  render: (source: Source) => T,
  rest = false,
  used = 0,
): { items: T[]; paging: Paging } {
  const items: T[] = [];
  let tokens = call.paged ? used : 0;
  for (const source of all) {
    const item = render(source);
    if (call.paged) tokens += estimateTokens(item);
    if (tokens > LIMITS.resultTokens && items.length > 0) break;
    items.push(item);
  }
  if (items.length === all.length && !rest) return { items, paging: {} };
  const next = offset + items.length;
  return {
    items,
    paging: { next_offset: next, more: `Call again with offset: ${next} for more.` },
  };
}

/** For a list that cannot be paged: an agent gets its start, and is told how many are `left`. */
export function capped<T>(call: Call, all: T[], max: number): { shown: T[]; left: number } {
  const shown = call.paged ? all.slice(0, max) : all;
  return { shown, left: all.length - shown.length };
}

export interface TextPaging {
  /** Where the rest of the text starts, in characters. */
  content_offset?: number;
  more?: string;
}

/** A text gets this much, however full the result is. */
export const LEAST_TEXT_TOKENS = 1_000;

/** Cuts a record's text to what fits beside `used` tokens, from `start`, and says how to go on. */
export function pageText<T extends { id: number; content?: string }>(
  call: Call,
  record: T,
  start = 0,
  used = 0,
): { record: T; paging: TextPaging } {
  if (record.content === undefined) return { record, paging: {} };
  const rest = start > 0 ? [...record.content].slice(start).join('') : record.content;
  const budget = Math.max(
    LEAST_TEXT_TOKENS,
    LIMITS.resultTokens - used - estimateTokens({ ...record, content: '' }),
  );
  let content = rest;
  while (call.paged && estimateTokens(content) > budget) {
    content = head(
      content,
      Math.floor(([...content].length * budget) / estimateTokens(content)) - 1,
    );
  }
  if (content.length === rest.length) return { record: { ...record, content }, paging: {} };
  const next = start + [...content].length;
  const more = `The text is cut. Call memory_get with memory_id: ${record.id}, follow: "all" and content_offset: ${next} for the rest.`;
  return { record: { ...record, content }, paging: { content_offset: next, more } };
}

/** A record for a list: one that is too long by itself is cut, and says so. */
export function fitRecord<T extends { id: number; content?: string }>(
  call: Call,
  whole: T,
): T & TextPaging {
  const { record, paging } = pageText(call, whole);
  return { ...record, ...paging };
}

/**
 * As `page`, for a result that is not a flat list: `render` makes it from as many sources as fit, and
 * from at least one.
 */
export function pageWhole<Source, T extends object>(
  call: Call,
  all: Source[],
  offset: number,
  render: (sources: Source[]) => T,
): T & Paging {
  // No source takes less than a token.
  let count = Math.min(all.length - offset, call.paged ? LIMITS.resultTokens : Infinity);
  let result = render(all.slice(offset, offset + count));
  while (count > 1 && !fits(call, result)) {
    count = Math.max(1, Math.floor((0.95 * count * LIMITS.resultTokens) / estimateTokens(result)));
    result = render(all.slice(offset, offset + count));
  }
  return {
    ...result,
    ...page(call, [], offset + count, String, offset + count < all.length).paging,
  };
}
