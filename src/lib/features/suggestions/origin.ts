/** Which suggestion a fact was made from, so that its note gets that source and date. */
import { isNamedBy, timeOfSource, type Suggestion } from '../../shared/suggestions';
import { isStopWord } from '../../text/language';
import { queryTerms } from '../../text/terms';

/** Of the shorter text's words, and in all. A correction may have only a few. */
const LEAST = { share: 0.5, words: 3, ofFew: 2 };
/** Enough for "mocks", "mocked" and "mocking" to meet. */
const STEM_CHARS = 4;

const stemsOf = (text: string): Set<string> =>
  new Set(queryTerms(text).flatMap((term) => (isStopWord(term) ? [] : term.slice(0, STEM_CHARS))));

/** The one that `source` names, whole or by its hash. If it names none, the one whose words the fact has. */
export function originOf(
  fact: string,
  source: unknown,
  offered: Suggestion[],
): { suggestion: Suggestion; named: boolean } | undefined {
  const named = offered.filter((one) => isNamedBy(source, one));
  if (named.length === 0 && timeOfSource(source) !== undefined) return undefined;

  const own = stemsOf(fact);
  const [likeliest] = (named.length > 0 ? named : offered)
    .map((suggestion) => {
      const stems = stemsOf(suggestion.text);
      const shared = [...own].filter((stem) => stems.has(stem)).length;
      const share = shared / Math.max(1, Math.min(own.size, stems.size));
      const enough = stems.size <= 2 * LEAST.ofFew ? LEAST.ofFew : LEAST.words;
      return { suggestion, share: shared >= enough ? share : 0 };
    })
    .sort((a, b) => b.share - a.share);
  return likeliest && (named.length > 0 || likeliest.share >= LEAST.share)
    ? { suggestion: likeliest.suggestion, named: named.length > 0 }
    : undefined;
}
