/** Finds the words that a caller names in a memory. */
import { quoteOf, quoteOnce, spanOf, type Quote } from '../../model/lineage';
import type { Memory } from '../../model/memory';
import { invalid } from '../../shared/errors';
import { preview } from '../../shared/preview';
import type { Snapshot } from '../../store/state/snapshot';
import { covering, overlaps, type Span } from '../../text/spans';
import { clausesIn, statementsIn } from '../../text/statements';

/** Fewer words only point to a claim, and stand for their whole clause. */
const LEAST_WORDS = 4;

/** A memory by its number, or with `text` a statement of it. */
export interface Named {
  id: number;
  text?: string;
}

/** Case, the width of a space and the way in which an accent is stored make no difference. */
function placesOf(content: string, words: string): Span[] {
  const unit = /\s+|\P{M}\p{M}*|\p{M}+/gu;
  const plain = (part: string): string => (part.trim() ? part.toLowerCase().normalize() : ' ');
  const starts: number[] = [];
  const text = content.replace(unit, (part, at: number) => {
    const folded = plain(part);
    for (let count = folded.length; count > 0; count--) starts.push(at);
    return folded;
  });
  starts.push(content.length);
  const wanted = words.replace(unit, plain);
  const places: Span[] = [];
  let at = wanted ? text.indexOf(wanted) : -1;
  for (; at >= 0; at = text.indexOf(wanted, at + wanted.length))
    places.push({ start: starts[at]!, end: starts[at + wanted.length]! });
  return places;
}

/** Words of an earlier version mean the same words of the current one, where that has them. */
export function inCurrentVersion(present: Snapshot, memory: Memory, quote: Quote): [Memory, Quote] {
  for (const head of memory.superseded ? present.byUids(present.chains.heads(memory.uid)) : []) {
    const found = quoteOnce(head.content, quote.text);
    if (found) return [head, found];
  }
  return [memory, quote];
}

export function findQuote(memory: Memory, text: string, argument: string): Quote {
  const { content, number } = memory;
  const words = text.replace(/^…|…$/g, '').trim().split(/\s+/);
  const places = placesOf(content, words.join(' '));
  const live = places.filter(
    (place) => !memory.outdated.some((gone) => overlaps(spanOf(gone), place)),
  );
  const [place, second] = live.length > 0 ? live : places;
  if (!place) {
    throw invalid(
      argument,
      `#${number} does not say "${preview(text, 60)}". Quote it word for word: ${JSON.stringify(preview(content, 300))}`,
    ).plainly(`#${number} no longer says “${preview(text, 60)}”.`);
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
  // A quote that stops inside a word was cut short, and does not mark the end of a claim.
  const isEdge = (at: number): boolean => /\s/.test(content.slice(at - 1, at + 1));
  return quoteOf(content, {
    start: isClaim(whole.start, place.start) && isEdge(place.start) ? place.start : whole.start,
    end: isClaim(place.end, whole.end) && isEdge(place.end) ? place.end : whole.end,
  });
}
