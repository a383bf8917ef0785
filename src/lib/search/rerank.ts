/** A second opinion on the best hits, from a model that reads the query and a passage together. */
import type { Reranker } from '../model/ports';
import type { Store } from '../store/store';
import { passages } from '../text/passages';
import { tellingTerms } from './keywords';
import type { Query, Scored } from './rank';
import type { Recalled } from './recall';
import { cosine } from '../store/indexes/vector-index';

const RERANKED = 20;

/** What one logit adds. The first score stays in, since only it knows of dates and neighbours. */
const LOGIT_WEIGHT = 0.02;

/** Reorders the first hits. They only gain, so they stay above the rest. */
export async function rerank(
  store: Store,
  reranker: Reranker,
  query: Query,
  hits: Recalled[],
): Promise<Scored[]> {
  const first = hits.slice(0, RERANKED);
  if (first.length < 2) return hits;
  const logits = await reranker.score(
    query.text,
    first.map(({ textId }) => bestPassage(store, query, textId)),
  );
  const [lowest, highest] = [Math.min(...logits), Math.max(...logits)];
  const reranked = first.map(({ textId, score, exact }, index) => {
    // The holder of an identifier keeps its lead.
    const gain = logits[index]! - lowest + exact * (highest - lowest);
    return { textId, score: score + LOGIT_WEIGHT * gain };
  });
  return [...reranked.sort((a, b) => b.score - a.score), ...hits.slice(RERANKED)];
}

/** The model reads only so much, and a long memory's answer may be at its end. */
export function bestPassage(store: Store, { text, embedded }: Query, textId: number): string {
  const content = store.texts.indexed(textId);
  const parts = passages(content);
  if (parts.length < 2) return content;
  const vectors = embedded && store.embeddings.stored(textId, embedded.model)?.vectors;
  const terms = tellingTerms(text);
  const scores = parts.map((part, index) => {
    const lower = part.toLowerCase();
    const shared = terms.filter((term) => lower.includes(term)).length / (terms.length || 1);
    const vector = vectors?.[index];
    return shared + (vector ? cosine(vector, embedded!.vectors[0]!) : 0);
  });
  return parts[scores.indexOf(Math.max(...scores))]!;
}
