/** The ranking of hybrid search. docs/search.md gives the reason for each step. */
import type { Snapshot } from '../store/state/snapshot';
import type { Store } from '../store/store';
import { contextGains } from './context';
import { dateScores } from './dates';
import { identifierScores } from './identifiers';
import { keywordScores } from './keywords';
import { readsWell } from './multilingual';
import { namedDates } from '../text/named-dates';
import { best, DEFAULT_SEMANTIC_WEIGHT, fuse, type Query, type Ranked } from './rank';
import type { Scope, Scores } from './scope';

export interface Question extends Query {
  /** `text` has its typos corrected. Identifiers are taken as they were typed. */
  typed: string;
  semanticWeight?: number;
  count: number;
  /** Used if it is still of this scope and text. Not for a search by meaning alone. */
  ahead?: Lexical;
}

export interface Recalled extends Ranked {
  /** How many of the query's identifiers it holds. */
  exact: number;
  /** Whether it fits a date that the query names. */
  dated: boolean;
  /** The share of the query's words that it holds. */
  share: number;
}

/** So many are looked at closely, whatever the limit, so that pages of a result fit together. */
const POOL = 40;
/** A match of the date counts by itself, and more for a text that fits the rest of the query. */
const DATE = { bonus: 0.12, share: 0.3 };
/** What is left of the meaning's weight in a language that the embedder hardly knows. */
const FOREIGN_FACTOR = 0.5;
/** The least score that a result shows as more than 0. */
const MIN_SCORE = 0.0001;

/** A few vague words are near to every query, so a fuller note gets a little more. */
const FULLNESS = { weight: 0.03, fromChars: 25, toChars: 200 };

/** The part of the ranking that needs no vector, and so can be done while the query is embedded. */
export interface Lexical {
  scope: Scope;
  text: string;
  keywords: Scores;
  spans: ReturnType<typeof namedDates>['spans'];
}

export function lexicalPart(store: Store, scope: Scope, text: string, byWords = true): Lexical {
  const { spans, rest } = namedDates(text, store.now());
  const keywords: Scores = byWords ? keywordScores(store.keywords, scope, rest) : new Map();
  return { scope, text, spans, keywords };
}

/** The best answers first: `count` of them, or the whole pool if that is more. */
export function recall(
  store: Store,
  snapshot: Snapshot,
  scope: Scope,
  question: Question,
): Recalled[] {
  const { text, typed, embedded, count, semanticWeight = DEFAULT_SEMANTIC_WEIGHT } = question;
  const { ahead } = question;
  const byWords = !embedded || semanticWeight < 1;
  const { keywords, spans } =
    ahead?.scope === scope && ahead.text === text
      ? ahead
      : lexicalPart(store, scope, text, byWords);
  const exact: Scores = byWords ? identifierScores(store, scope, typed) : new Map();
  const dates = dateScores(store.keywords, snapshot, scope, spans);
  const weak = embedded && byWords && !readsWell(embedded.model, text);
  const { scoreOf: fused, similarityOf } = fuse(
    store,
    embedded,
    keywords,
    semanticWeight * (weak ? FOREIGN_FACTOR : 1),
  );
  const dated = (textId: number): number => {
    const score = fused(textId);
    return score + (dates.get(textId) ?? 0) * (DATE.bonus + DATE.share * score);
  };
  const own = dates.size > 0 ? dated : fused;

  const found = best(scope.textIds, Math.max(POOL, count), own);
  const scores: Scores = new Map(found.map(({ textId, score }) => [textId, score]));
  const scoreOf = (textId: number): number => scores.get(textId) ?? own(textId);
  const add = (gains: Scores, factor = 1): void => {
    for (const [textId, gain] of gains) scores.set(textId, scoreOf(textId) + factor * gain);
  };

  // A caller who asks for one signal alone gets just that.
  if (embedded && semanticWeight > 0 && semanticWeight < 1) {
    const pool = found.slice(0, POOL).map(({ textId }) => textId);
    add(fullness(store, pool), FULLNESS.weight);
    const cosineOf = (a: number, b: number): number =>
      store.embeddings.between(a, b, embedded.model);
    add(contextGains(snapshot, scope, pool, scoreOf, cosineOf));
  }
  // Adding the best score puts a holder above every text that is not one.
  add(
    exact,
    [...scores.values()].reduce((a, b) => Math.max(a, b), MIN_SCORE),
  );

  return best([...scores.keys()], Math.max(POOL, count), scoreOf).map(({ textId, score }) => ({
    textId,
    score: Math.max(MIN_SCORE, score),
    exact: exact.get(textId) ?? 0,
    dated: dates.has(textId),
    similarity: similarityOf(textId),
    share: keywords.get(textId) ?? 0,
  }));
}

function fullness({ texts }: Store, textIds: number[]): Scores {
  const { fromChars, toChars } = FULLNESS;
  const gainOf = (size: number): number =>
    Math.max(0, Math.log(Math.min(size, toChars) / fromChars));
  return new Map(texts.sizes(textIds).map(([id, size]) => [id, gainOf(size)]));
}
