/** BM25 over the texts that a search may return. */
import type { Keywords } from '../store/indexes/keywords';
import { phrase, type Words } from '../store/queries/words';
import { isStopWord } from '../text/language';
import { queryTerms } from '../text/terms';
import type { Scope, Scores } from './scope';
import { Vocabulary } from '../store/indexes/vocabulary';

const MAX_TERMS = 64;

/** The most index entries that one query scores. Its commonest words are the ones left out. */
const MAX_POSTINGS = 12_000;

/** BM25's k1 + 1, as fixed in FTS5: what endless repeats of a word are worth. */
const SATURATION = 2.2;

/** A longer or shorter relative of a word: "Schichtplan" for "Schicht", "postgresql" for "postgres". */
const RELATIVE = {
  strength: 0.55,
  minLetters: 4,
  maxLetters: 40,
  words: 12,
  stems: 12,
  texts: 300,
};

/**
 * The share of the query that each text holds, its words weighted by their rarity in the scope.
 * Unlike a rank or a z-score, this stays low when the best match is a stray word.
 */
export function keywordScores(index: Keywords, scope: Scope, text: string): Scores {
  const hits = termHits(index, scope, tellingTerms(text));
  addRelatives(index.vocabulary(), scope, hits);
  const weights = [...hits.values()].map((holders) => rarity(holders, scope));
  const total = weights.reduce((sum, weight) => sum + weight, 0);
  const scores: Scores = new Map();
  [...hits.values()].forEach((holders, place) => {
    const share = weights[place]! / total;
    for (const [id, strength] of holders) scores.set(id, (scores.get(id) ?? 0) + share * strength);
  });
  return scores;
}

export function tellingTerms(text: string): string[] {
  const all = queryTerms(text);
  const telling = all.filter((term) => !isStopWord(term));
  return (telling.length > 0 ? telling : all).slice(0, MAX_TERMS);
}

export function textsMatching(index: Keywords, scope: Scope, words: Words): number[] {
  return index.textsWith(words).filter((textId) => scope.has(textId));
}

/** For each term, how strongly the texts in scope hold it: 1 for once in a text of usual length. */
function termHits(index: Keywords, scope: Scope, terms: string[]): Map<string, Scores> {
  const rarestFirst = terms
    .map((term) => ({ term, count: index.countUpTo(phrase([term]), MAX_POSTINGS + 1) }))
    .sort((a, b) => a.count - b.count);
  const hits = new Map<string, Scores>();
  let postings = 0;
  for (const { term, count } of rarestFirst) {
    if (postings > 0 && postings + count > MAX_POSTINGS) break;
    postings += count;
    hits.set(term, count > 0 ? strengths(index, scope, term, count) : new Map<number, number>());
  }
  return hits;
}

function addRelatives(vocabulary: Vocabulary, scope: Scope, hits: Map<string, Scores>): void {
  const { minLetters, maxLetters } = RELATIVE;
  for (const [term, holders] of [...hits].slice(0, RELATIVE.words)) {
    const stem = vocabulary.stemOf(term);
    if (stem.length < minLetters || stem.length > maxLetters || /\d/.test(stem)) continue;
    const relatives = [...vocabulary.within(stem, minLetters), ...vocabulary.containing(stem, 100)]
      .filter((other) => other !== stem && areRelated(stem, other))
      .slice(0, RELATIVE.stems);
    for (const id of relatives.flatMap((other) => vocabulary.textsWith(other, RELATIVE.texts))) {
      if (scope.has(id) && !holders.has(id)) holders.set(id, RELATIVE.strength);
    }
  }
}

/** One contains the other. The fewest letters count only at the start: "port" is not in "support". */
function areRelated(a: string, b: string): boolean {
  return Math.min(a.length, b.length) > RELATIVE.minLetters || a.startsWith(b) || b.startsWith(a);
}

/** BM25's inverse document frequency, in the form that stays positive. */
function rarity(holders: Scores, scope: Scope): number {
  let count = 0;
  for (const strength of holders.values()) count += Math.min(1, strength);
  return Math.log(1 + (scope.size - count + 0.5) / (count + 0.5));
}

function strengths(index: Keywords, scope: Scope, term: string, count: number): Scores {
  const match = phrase([term]);
  if (count > MAX_POSTINGS) return new Map(textsMatching(index, scope, match).map((id) => [id, 1]));
  // The root softens BM25's bias against long texts, whose one telling paragraph would be lost.
  return new Map(
    index
      .saturations(match)
      .filter(([id]) => scope.has(id))
      .map(([id, share]) => [id, Math.sqrt((SATURATION * share) / 1e6)]),
  );
}
