import type { Database } from '../db/database';
import type { Store } from '../store';
import type { Embedded } from './embeddings';
import { keywordScores } from './keywords';

export interface Query {
  text: string;
  /** Null while there is no embedder: then only keywords count. */
  embedded: Embedded | null;
}

export interface Ranked {
  textId: number;
  score: number;
  /** The cosine, or 0 without a vector. */
  similarity: number;
}

export const DEFAULT_SEMANTIC_WEIGHT = 0.6;

/** The texts among `scope` that are nearest in meaning. */
export function rankByMeaning(
  store: Store,
  embedded: Embedded,
  scope: number[],
  count: number,
): Ranked[] {
  const similarities = store.embeddings.similarities(embedded);
  return best(scope, count, (textId) => similarities[textId] ?? NaN).map(({ textId, score }) => ({
    textId,
    score,
    similarity: score,
  }));
}

/** The texts among `scope` that best answer the query, by meaning and by keywords. */
export function rankHybrid(
  store: Store,
  query: Query,
  scope: number[],
  count: number,
  semanticWeight = DEFAULT_SEMANTIC_WEIGHT,
): Ranked[] {
  const similarities = query.embedded ? store.embeddings.similarities(query.embedded) : [];
  const keywords = relativeKeywordScores(store.db, query.text, scope);
  const weight = query.embedded ? semanticWeight : 0;
  const similarityOf = (textId: number): number => similarities[textId] || 0;

  return best(scope, count, (textId) => {
    const score =
      weight * Math.max(0, similarityOf(textId)) + (1 - weight) * (keywords.get(textId) ?? 0);
    return score > 0 ? score : NaN;
  }).map((hit) => ({ ...hit, similarity: similarityOf(hit.textId) }));
}

function relativeKeywordScores(db: Database, text: string, scope: number[]): Map<number, number> {
  const scores = keywordScores(db, text);
  const top = scope.reduce((max, textId) => Math.max(max, scores.get(textId) ?? 0), 0) || 1;
  return new Map([...scores].map(([textId, score]) => [textId, (0.6 * score) / top]));
}

/** The `count` highest scores, the newer text first among equals. NaN leaves a text out. */
function best(
  scope: number[],
  count: number,
  scoreOf: (textId: number) => number,
): { textId: number; score: number }[] {
  let kept: { textId: number; score: number }[] = [];
  let threshold = -Infinity;
  const trim = (): void => {
    kept = kept.sort((a, b) => b.score - a.score || b.textId - a.textId).slice(0, count);
    if (kept.length === count) threshold = kept.at(-1)?.score ?? Infinity;
  };
  for (const textId of scope) {
    const score = scoreOf(textId);
    if (score >= threshold && kept.push({ textId, score }) > 2 * count + 64) trim();
  }
  trim();
  return kept;
}
