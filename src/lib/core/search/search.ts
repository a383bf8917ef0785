import { allOf } from '../state/filters';
import type { Snapshot, Where } from '../state/snapshot';
import type { Store } from '../store';
import { eligible, followChains, newerFirst, type Follow, type Hit } from './follow';
import { rankByMeaning, rankHybrid, type Query } from './rank';

export interface SearchRequest {
  query: string;
  mode: 'semantic' | 'hybrid';
  filter: Where;
  follow: Follow;
  limit: number;
  asOf?: number;
  minScore?: number;
  semanticWeight?: number;
}

export interface SearchResult {
  hits: Hit[];
  /** The state that the hits come from. Read it before the next await. */
  snapshot: Snapshot;
  warnings: string[];
}

/** A search waits for this many memories to be embedded. With more, it goes ahead and says so. */
const WAIT_FOR_TEXTS = 64;

/** Embeds the query, after the memories that were written just before it. */
export async function prepareQuery(
  store: Store,
  text: string,
): Promise<Query & { warnings: string[] }> {
  const { embeddings } = store;
  const embedded = await embeddings.embed(text);
  if (!embedded)
    return { text, embedded, warnings: [`Keyword search only: ${store.whyMissing('embedder')}`] };

  let missing = embeddings.missing(embedded.model).length;
  while (missing > 0 && missing <= WAIT_FOR_TEXTS && (await embeddings.step())) {
    missing = embeddings.missing(embedded.model).length;
  }
  const warnings =
    missing > 0 ? [`${missing} memories are still to be embedded, and match by keyword only.`] : [];
  return { text, embedded, warnings };
}

/** Searches, and hands the result to `read` before anything else can change the store. */
export async function search<T>(
  store: Store,
  request: SearchRequest,
  read: (result: SearchResult) => T,
): Promise<T> {
  const { follow, limit, minScore = -Infinity } = request;
  const query = await prepareQuery(store, request.query);
  const snapshot = store.at(request.asOf);
  const scope = store.textIds(snapshot, allOf(request.filter, eligible(follow)));
  // Several hits may lead to the same chain.
  const depth = follow === 'latest' || follow === 'full_history' ? 4 * limit + 20 : limit;

  const ranked =
    request.mode === 'semantic' && query.embedded
      ? rankByMeaning(store, query.embedded, scope, depth)
      : rankHybrid(store, query, scope, depth, request.semanticWeight);
  let hits = ranked
    .filter(({ score }) => score >= minScore)
    .map(({ textId, score }) => ({ memory: snapshot.byText(textId)!, score }));
  if (follow === 'active' || follow === 'latest') hits = newerFirst(snapshot, hits, scope);
  return read({
    hits: followChains(snapshot, hits, follow, limit),
    snapshot,
    warnings: query.warnings,
  });
}
