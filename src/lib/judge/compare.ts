import type { Judge, Label, Pair, Verdict } from '../model/ports';
import { passages } from '../text/passages';
import { queryTerms } from '../text/terms';
import type { Candidate } from '../features/absorb/candidates';

/** What the second judge says of a pair. */
export interface Opinion {
  label: Label;
  reason: string;
  judge: string;
}

export interface Comparison extends Verdict {
  match: Candidate;
  /** What the judge read: the two texts, or their matching passages. */
  pair: Pair;
  opinion?: Opinion;
}

/** Characters. Two passages of this size fit the judge's window. */
const JUDGED_PASSAGE = 320;
const MAX_FACT_PASSAGES = 40;

/** Asks the judge about each candidate. Where a pair is too long, it reads the passages that match. */
export async function compare(
  judge: Judge,
  fact: string,
  candidates: Candidate[],
): Promise<Comparison[]> {
  // No text has more than six characters to a token, so a longer pair need not be tried whole.
  const mayFit = (stored: string): boolean => stored.length + fact.length <= 6 * judge.card.window;
  const pairs = candidates.map(({ content }) =>
    mayFit(content) ? { stored: content, fact } : matchingPassages(content, fact),
  );
  const verdicts = await judge.classify(pairs);

  const comparisons: Comparison[] = [];
  for (const [index, match] of candidates.entries()) {
    let pair = pairs[index]!;
    let verdict = verdicts[index]!;
    const whole = mayFit(match.content) && verdict.whole;
    if (mayFit(match.content) && !whole) {
      pair = matchingPassages(match.content, fact);
      [verdict] = (await judge.classify([pair])) as [Verdict];
    }
    comparisons.push({ match, pair, probabilities: verdict.probabilities, whole });
  }
  return comparisons;
}

/** The two passages that share most words, leaving out those that both texts have unchanged. */
function matchingPassages(stored: string, fact: string): Pair {
  const storedAll = passages(stored, JUDGED_PASSAGE);
  const factAll = passages(fact, JUDGED_PASSAGE);
  const changed = (own: string[], other: string[]): { text: string; terms: Set<string> }[] => {
    const differing = own.filter((text) => !other.includes(text));
    return (differing.length > 0 ? differing : own).map((text) => ({
      text,
      terms: new Set(queryTerms(text)),
    }));
  };
  const storedParts = changed(storedAll, factAll);

  // Rare words say most about which passage is meant.
  const counts = new Map<string, number>();
  for (const { terms } of storedParts)
    for (const term of terms) counts.set(term, (counts.get(term) ?? 0) + 1);

  let best = { overlap: -1, stored, fact };
  for (const part of changed(factAll, storedAll).slice(0, MAX_FACT_PASSAGES)) {
    for (const { text, terms } of storedParts) {
      let overlap = 0;
      for (const term of part.terms) if (terms.has(term)) overlap += 1 / counts.get(term)!;
      if (overlap > best.overlap) best = { overlap, stored: text, fact: part.text };
    }
  }
  return { stored: best.stored, fact: best.fact };
}
