/** BM25 over the texts that a search may return. */
import type { Database } from '../store/db/database';
import { isStopWord } from '../text/language';
import { queryTerms } from '../text/terms';
import type { Scope, Scores } from './scope';
import { Vocabulary } from '../store/indexes/vocabulary';

const MAX_TERMS = 64;

/** The most index entries that one query scores. Its commonest words are the ones left out. */
const MAX_POSTINGS = 12_000;

/** A tag counts half as much as a word of the text. */
const BM25 = 'bm25(words, 1, 0.5)';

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
export function keywordScores(db: Database, scope: Scope, text: string): Scores {
  const hits = termHits(db, scope, tellingTerms(text));
  addRelatives(Vocabulary.of(db), scope, hits);
  const weights = [...hits.values()].map((holders) => rarity(holders, scope));
  const total = weights.reduce((sum, weight) => sum + weight, 0);
  const scores: Scores = new Map();
  [...hits.values()].forEach((holders, index) => {
    const share = weights[index]! / total;
    for (const [id, strength] of holders) scores.set(id, (scores.get(id) ?? 0) + share * strength);
  });
  return scores;
}

export function tellingTerms(text: string): string[] {
  const all = queryTerms(text);
  const telling = all.filter((term) => !isStopWord(term));
  return (telling.length > 0 ? telling : all).slice(0, MAX_TERMS);
}

/** Terms hold only letters and digits. The quotes keep `NOT` or `NEAR` a word. */
export function phrase(terms: string[]): string {
  return `"${terms.join(' ')}"`;
}

/** The texts in scope that match an FTS5 expression. */
export function textsMatching(db: Database, scope: Scope, expression: string): number[] {
  return db
    .json<number[]>('SELECT json_group_array(rowid) FROM words WHERE words MATCH ?', expression)
    .filter((textId) => scope.has(textId));
}

/** For each term, how strongly the texts in scope hold it: 1 for once in a text of usual length. */
function termHits(db: Database, scope: Scope, terms: string[]): Map<string, Scores> {
  const rarestFirst = terms
    .map((term) => ({ term, count: countUpTo(db, term, MAX_POSTINGS + 1) }))
    .sort((a, b) => a.count - b.count);
  const hits = new Map<string, Scores>();
  let postings = 0;
  for (const { term, count } of rarestFirst) {
    if (postings > 0 && postings + count > MAX_POSTINGS) break;
    postings += count;
    hits.set(term, count > 0 ? strengths(db, scope, term, count) : new Map<number, number>());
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

function countUpTo(db: Database, term: string, limit: number): number {
  return db.value<number>(
    'SELECT count(*) FROM (SELECT 1 FROM words WHERE words MATCH ? LIMIT ?)',
    phrase([term]),
    limit,
  )!;
}

/**
 * FTS5 weighs a word by its rarity in all projects and past versions, and by next to nothing once
 * half of them hold it. Dividing by the score of endless repeats takes that factor out again.
 */
function strengths(db: Database, scope: Scope, term: string, count: number): Scores {
  const match = phrase([term]);
  if (count > MAX_POSTINGS) return new Map(textsMatching(db, scope, match).map((id) => [id, 1]));
  const hits = db.json<[number, number][]>(
    `WITH hits AS MATERIALIZED (SELECT rowid, ${BM25} AS score FROM words WHERE words MATCH ?1),
       endless AS MATERIALIZED
         (SELECT bm25(words, 1e9, 1e9) AS score FROM words WHERE words MATCH ?1 LIMIT 1)
     SELECT json_group_array(json_array(hits.rowid, CAST(1e6 * hits.score / endless.score AS INT)))
     FROM hits, endless`,
    match,
  );
  // The root softens BM25's bias against long texts, whose one telling paragraph would be lost.
  return new Map(
    hits
      .filter(([id]) => scope.has(id))
      .map(([id, share]) => [id, Math.sqrt((SATURATION * share) / 1e6)]),
  );
}
