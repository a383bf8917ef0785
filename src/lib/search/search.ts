import { messageOf } from '../shared/errors';
import { pause } from '../shared/pause';
import { allOf, type Where } from '../store/queries/conditions';
import type { Snapshot } from '../store/state/snapshot';
import type { Store } from '../store/store';
import { eligible, followChains, type Follow, type Hit } from './follow';
import { rankByMeaning, type Query, type Scored } from './rank';
import { lexicalPart, recall } from './recall';
import { rerank } from './rerank';
import { Scope } from './scope';
import { correctSpelling } from './spelling';
import { matchesAmong, noisiness } from './matches';
import { Matcher } from './matching';
import { inPages } from './newer';

export interface SearchRequest {
  query: string;
  mode: 'semantic' | 'hybrid';
  filter: Where;
  follow: Follow;
  limit: number;
  /** So many hits are left out before the `limit` that are given. */
  offset?: number;
  asOf?: number;
  minScore?: number;
  /** Of a hybrid search, leave out the hits that are only the nearest there is. */
  onlyMatches?: boolean;
  semanticWeight?: number;
  rerank?: boolean;
}

export interface SearchResult {
  hits: Hit[];
  /** The state that the hits come from. Read it before the next await. */
  snapshot: Snapshot;
  matcher: Matcher;
  warnings: string[];
}

/** A search waits for this many memories to be embedded. With more, it goes ahead and says so. */
const WAIT_FOR_TEXTS = 64;

/** The first and the last fragments of a long document are few too, but must not hold searches up. */
function isWorthWaitingFor({ documents, embeddings }: Store, model: string): boolean {
  const uids = embeddings.missing(model, WAIT_FOR_TEXTS + 1);
  const few = uids.length > 0 && uids.length <= WAIT_FOR_TEXTS;
  return few && !documents.anyIsLong(uids, WAIT_FOR_TEXTS);
}

/** Embeds the query, after the memories that were written just before it. */
export async function prepareQuery(
  store: Store,
  text: string,
): Promise<Query & { warnings: string[] }> {
  const { embeddings } = store;
  const embedded = await embeddings.embed(text);
  if (!embedded)
    return { text, embedded, warnings: [`Keyword search only: ${store.whyMissing('embedder')}`] };

  while (isWorthWaitingFor(store, embedded.model) && (await embeddings.step()));
  const missing = embeddings.backlog(embedded.model);
  // The store changed its embedder meanwhile, and has dropped the old one's vectors.
  if (embedded.model !== embeddings.active) return prepareQuery(store, text);
  const warnings =
    missing > 0 ? [`${missing} memories are still to be embedded, and match by keyword only.`] : [];
  return { text, embedded, warnings };
}

/** A typo breaks the embedding too, so the corrected query is embedded as well as the typed one. */
export async function prepareCorrected(
  store: Store,
  typed: string,
  text = correctSpelling(store, typed),
): ReturnType<typeof prepareQuery> {
  if (text === typed) return prepareQuery(store, text);
  // The word may be right, and only missing from the store.
  const asTyped = await store.embeddings.embed(typed);
  const query = await prepareQuery(store, text);
  if (asTyped && asTyped.model === query.embedded?.model)
    query.embedded.vectors.push(...asTyped.vectors);
  return query;
}

/** Searches, and hands the result to `read` before anything else can change the store. */
export async function search<T>(
  store: Store,
  request: SearchRequest,
  read: (result: SearchResult) => T,
): Promise<T> {
  const { mode, follow, offset = 0, minScore = -Infinity } = request;
  const pageSize = request.limit;
  const limit = pageSize * Math.ceil(offset / pageSize + 1);
  const look = (): { snapshot: Snapshot; scope: Scope } => {
    const snapshot = store.at(request.asOf);
    const textIds = store.textIds(snapshot, allOf(request.filter, eligible(follow)));
    return { snapshot, scope: Scope.of(textIds) };
  };
  const reranker = request.rerank ? await store.models.reranker() : null;
  const text = mode === 'hybrid' ? correctSpelling(store, request.query) : request.query;
  // The pause lets the query reach the model's worker first. Both then work at once.
  const [query, ahead] = await Promise.all([
    prepareCorrected(store, request.query, text),
    mode === 'hybrid' && request.asOf === undefined && request.semanticWeight !== 1
      ? pause().then(() => lexicalPart(store, look().scope, text))
      : undefined,
  ]);
  const { warnings } = query;
  if (request.rerank && !reranker) warnings.push(`Not reranked: ${store.whyMissing('reranker')}`);
  // Without an embedder, every hit has a word of the query.
  const noise =
    request.onlyMatches && query.embedded
      ? await noisiness(store.embeddings, query.embedded)
      : undefined;

  let { snapshot, scope } = look();
  // Several hits may lead to the same chain.
  const depth = follow === 'latest' || follow === 'full_history' ? 4 * limit + 20 : limit;
  let ranked: Scored[];
  if (mode === 'semantic' && query.embedded) {
    ranked = rankByMeaning(store, query.embedded, scope.textIds, depth);
  } else {
    const { semanticWeight } = request;
    const recalled = recall(store, snapshot, scope, {
      ...query,
      typed: request.query,
      semanticWeight,
      count: depth,
      ahead,
    });
    const found = noise === undefined ? recalled : matchesAmong(recalled, scope.size, noise);
    ranked = found;
    if (reranker) {
      const reranked = await rerank(store, reranker, query, found).catch((error: unknown) => {
        warnings.push(`Not reranked: the reranker failed (${messageOf(error)}).`);
        return found;
      });
      ({ snapshot, scope } = look());
      ranked = reranked.filter(({ textId }) => scope.has(textId));
    }
  }

  const best = ranked
    .slice(0, depth)
    .filter(({ score }) => score >= minScore)
    .map(({ textId, score }) => ({ memory: snapshot.byText(textId)!, score }));
  const matcher = new Matcher(store, query);
  const reorders = follow === 'active' || follow === 'latest';
  const followed = followChains(snapshot, best, follow, reorders ? limit : offset + pageSize);
  const hits = reorders
    ? inPages(snapshot, followed, { scope, matcher, limit }, pageSize).slice(0, offset + pageSize)
    : followed;
  return read({ hits: hits.slice(offset), snapshot, matcher, warnings });
}
