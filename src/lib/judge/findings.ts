/** From the judge's word on each clause to the words of a stored text that a fact disputes. */
import { quoteOf, type Quote } from '../model/lineage';
import { covering, textOf } from '../text/spans';
import { givesReason } from '../text/statements';
import { conflictOf, strongest, type Comparison, type Reading } from './compare';

export interface Finding {
  suspected: 'update' | 'contradiction';
  /** That it is this, and not the other. */
  confidence: number;
  /** That it is either. */
  conflict: number;
  /** The clauses in dispute. */
  quote: Quote;
  /** Those, with the clauses beside them that may be in dispute too. */
  wider: Quote;
  /** The statement that they are a part of. */
  statement: Quote;
  /** The statement of the fact that disputes them. */
  cause: Quote;
  ofOutdated: Reading['ofOutdated'];
}

/** A clause goes with its neighbour in dispute from this share of that one's probability. */
const SAME_CLAIM = 0.5;
/** From this share it is worth asking about. */
export const PERHAPS_SAME_CLAIM = 0.1;

/** The likeliest first, and one for each statement. */
export function findingsOf(fact: string, comparison: Comparison): Finding[] {
  const found = comparison.readings
    .flatMap((reading) => findingOf(fact, comparison, reading) ?? [])
    .sort((a, b) => b.conflict - a.conflict);
  const seen = new Set<number>();
  return found.filter(({ statement: { start } }) => !seen.has(start) && seen.add(start));
}

function findingOf(
  fact: string,
  { match: { content }, odds }: Comparison,
  { clauses, cause, ofOutdated }: Reading,
): Finding | undefined {
  // A reason stays true when what it explains has changed.
  const reasonAt = clauses.findIndex((clause) => givesReason(textOf(content, clause)));
  const claims = reasonAt < 0 ? clauses : clauses.slice(0, reasonAt);
  if (claims.length === 0) return undefined;

  const peak = strongest(claims);
  const withNeighbours = (share: number): Quote => {
    const joins = (place: number): boolean =>
      claims[place] !== undefined && conflictOf(claims[place]) >= share * conflictOf(peak);
    let [from, to] = [claims.indexOf(peak), claims.indexOf(peak)];
    while (joins(from - 1)) from -= 1;
    while (joins(to + 1)) to += 1;
    return quoteOf(content, covering(claims.slice(from, to + 1)));
  };

  const suspected = peak.update >= peak.contradiction ? 'update' : 'contradiction';
  // To hide words, it must be sure that these are the ones. A contradiction hides nothing.
  const inWords = suspected === 'update' ? peak.update : 2 * peak.contradiction;
  return {
    suspected,
    // It takes the stored words, some words of the fact and the pair as a whole to agree.
    confidence: Math.min(inWords, odds[suspected], 2 * cause[suspected]),
    conflict: conflictOf(peak),
    quote: withNeighbours(SAME_CLAIM),
    wider: withNeighbours(PERHAPS_SAME_CLAIM),
    statement: quoteOf(content, covering(clauses)),
    cause: quoteOf(fact, cause),
    ofOutdated,
  };
}
