import type { Store } from '../store/store';
import type { Embedded } from '../store/indexes/embeddings';
import { keywordScores } from './keywords';
import { Scope, type Scores } from './scope';

export interface Query {
  text: string;
  /** Null while there is no embedder: then only keywords count. */
  embedded: Embedded | null;
}

export interface Scored {
  textId: number;
  score: number;
}

export interface Ranked extends Scored {
  /** The cosine, or 0 without a vector. */
  similarity: number;
}

export const DEFAULT_SEMANTIC_WEIGHT = 0.6;

/** A whole fact has many words, of which even its nearest match holds a small share. */
const SEMANTIC_WEIGHT_OF_FACTS = 0.35;

/** Above 1, so that one shared word of many counts for little beside the meaning. */
const KEYWORD_POWER = 1.5;

/** The texts among `scope` that are nearest in meaning. */
export function rankByMeaning(
  store: Store,
  embedded: Embedded,
  scope: number[],
  count: number,
): Ranked[] {
  const similarities = store.embeddings.similarities(embedded);
  return best(scope, count, (textId) => similarities[textId] ?? NaN, -Infinity).map(
    ({ textId, score }) => ({
      textId,
      score,
      similarity: score,
    }),
  );
}

/** The texts among `scope` that are most like a fact, by meaning and by keywords alone. */
export function rankHybrid(store: Store, query: Query, scope: number[], count: number): Ranked[] {
  const keywords = keywordScores(store.keywords, Scope.of(scope), query.text);
  const { scoreOf, similarityOf } = fuse(store, query.embedded, keywords, SEMANTIC_WEIGHT_OF_FACTS);
  return best(scope, count, scoreOf).map((hit) => ({
    ...hit,
    similarity: similarityOf(hit.textId),
  }));
}

/** A weighted sum of the cosine and the keyword score. Both run from 0 to about 1. */
export function fuse(
  store: Store,
  embedded: Embedded | null,
  keywords: Scores,
  semanticWeight: number,
): { scoreOf: (textId: number) => number; similarityOf: (textId: number) => number } {
  const similarities = embedded ? store.embeddings.similarities(embedded) : new Float32Array();
  const weight = embedded ? semanticWeight : 0;
  const similarityOf = (textId: number): number => similarities[textId] || 0;
  // An array, since every text in scope is looked up.
  const lexical = new Float32Array([...keywords.keys()].reduce((a, b) => Math.max(a, b), 0) + 1);
  for (const [textId, share] of keywords) lexical[textId] = (1 - weight) * share ** KEYWORD_POWER;
  return {
    similarityOf,
    scoreOf: (textId) => weight * Math.max(0, similarityOf(textId)) + (lexical[textId] ?? 0),
  };
}

/** The `count` highest scores, the newer text first among equals. Only scores above `floor` count. */
export function best(
  scope: number[],
  count: number,
  scoreOf: (textId: number) => number,
  floor = 0,
): Scored[] {
  let kept: Scored[] = [];
  let threshold = -Infinity;
  const trim = (): void => {
    kept = kept.sort((a, b) => b.score - a.score || b.textId - a.textId).slice(0, count);
    if (kept.length === count) threshold = kept.at(-1)?.score ?? Infinity;
  };
  for (const textId of scope) {
    const score = scoreOf(textId);
    if (score > floor && score >= threshold && kept.push({ textId, score }) > 2 * count + 64)
      trim();
  }
  trim();
  return kept;
}
