/** Finds the words that a caller names in a memory. */
import { quoteOf, spanOf, type Quote } from '../../model/lineage';
import type { Memory } from '../../model/memory';
import { invalid } from '../../shared/errors';
import { preview } from '../../shared/preview';
import { covering, overlaps, type Span } from '../../text/spans';
import { clausesIn, statementsIn } from '../../text/statements';

/** Fewer words only point to a claim, and stand for their whole clause. */
const LEAST_WORDS = 4;

/** A memory by its number, or with `text` a statement of it. */
export interface Named {
  id: number;
  text?: string;
}

export function findQuote(memory: Memory, text: string, argument: string): Quote {
  const { content, number } = memory;
  const words = text.replace(/^…|…$/g, '').trim().split(/\s+/);
  const pattern = words.map((word) => word.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&')).join('\\s+');
  const places = [...content.matchAll(new RegExp(pattern, 'gi'))].map(
    ({ 0: found, index }): Span => ({ start: index, end: index + found.length }),
  );
  const live = places.filter(
    (place) => !memory.outdated.some((gone) => overlaps(spanOf(gone), place)),
  );
  const [place, second] = live.length > 0 ? live : places;
  if (!place || place.start === place.end) {
    throw invalid(
      argument,
      `#${number} does not say "${preview(text, 60)}". Quote it word for word: ${JSON.stringify(preview(content, 300))}`,
    );
  }
  if (second)
    throw invalid(argument, `#${number} says "${preview(text, 60)}" more than once. Quote more.`);

  const statements = statementsIn(content).filter((statement) => overlaps(statement, place));
  const clauses = statements
    .flatMap((statement) => clausesIn(content, statement))
    .filter((clause) => overlaps(clause, place));
  if (clauses.length === 0) return quoteOf(content, place);
  const whole = covering(clauses);
  // What a quote leaves of its clause stays only if it can be a claim of its own.
  const isClaim = (from: number, to: number): boolean =>
    words.length >= LEAST_WORDS && content.slice(from, to).trim().split(/\s+/).length >= 3;
  return quoteOf(content, {
    start: isClaim(whole.start, place.start) ? place.start : whole.start,
    end: isClaim(place.end, whole.end) ? place.end : whole.end,
  });
}
