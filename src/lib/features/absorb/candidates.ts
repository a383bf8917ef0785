import {
  allOf,
  comparableWith,
  CURRENT,
  loggedBefore,
  saying,
  visibleTo,
  type Where,
  shownIn,
} from '../../store/queries/conditions';
import type { Draft } from '../../model/payloads';
import { ruleLineOf } from '../../model/rule-lines';
import { best } from '../../search/rank';
import type { Match } from '../../judge/guards';
import { partsOf } from '../../judge/windows';
import { keywordScores } from '../../search/keywords';
import { Scope } from '../../search/scope';
import type { Embedded } from '../../store/indexes/embeddings';
import { covering, textOf, type Span } from '../../text/spans';
import { sentences } from '../../text/statements';
import type { Memory } from '../../model/memory';
import type { Store } from '../../store/store';

/** A text that a fact is compared with: a memory, or in a dry run an earlier fact of the call. */
export interface Candidate extends Match {
  uid: string;
  hlc: number;
}

/** How likely a candidate is to be the one that a fact changes or repeats, as a logit. */
export interface Near {
  match: Candidate;
  score: number;
}

/** A stretch of a fact that is judged at once: all of it, unless it is long. */
export interface Probe {
  part?: Span[];
  text: string;
  vectors: { whole: Float32Array; statements: Float32Array[] };
}

/** Fitted on the training notes, to put first the memory that a note outdates. */
const WEIGHTS = { whole: 11, statement: 4, words: 16 };
const MAX_STATEMENTS = 6;

/** A candidate is worth the judge's time while it has this share of the chance. */
const LEAST_SHARE = 0.01;
/** A fact may change two memories, so one that is very near does not push out the next. */
const CLEAR_SCORE = 12;
const MOST = { whole: 6, part: 2 };
/** Below this, two texts have nothing to do with each other. The nearest is judged anyway. */
const LEAST_SCORE = 3.5;

/** A memory that is judged late meets only those that were there when it came. */
function pool({ project, metadata }: Draft, before?: Memory): Where {
  const line = ruleLineOf(metadata);
  return allOf(
    visibleTo(project),
    CURRENT,
    shownIn('comparisons'),
    before && loggedBefore(before),
    line && comparableWith(project, line),
  );
}

/** The current memories that equal the fact after normalising. */
export function equalTexts(store: Store, fact: Draft, before?: Memory): Candidate[] {
  return store.present.select(allOf(saying(fact.content), pool(fact, before)));
}

export function hasCandidates(store: Store, fact: Draft, before?: Memory): boolean {
  return store.present.has(pool(fact, before));
}

/** Embeds a fact as a whole and by statement. Null if the embedder fails. */
export async function probesOf(
  store: Store,
  content: string,
  embedded: Embedded,
): Promise<Probe[] | null> {
  const parts = partsOf(content);
  if (!parts) {
    const own = sentences(content).slice(0, MAX_STATEMENTS);
    const statements = own.length > 1 ? await store.embeddings.embedEach(own, embedded.model) : [];
    const [whole, ...more] = embedded.vectors as [Float32Array, ...Float32Array[]];
    return (
      statements && [{ text: content, vectors: { whole, statements: [...more, ...statements] } }]
    );
  }
  const texts = parts.map((part) => textOf(content, covering(part)));
  const vectors = await store.embeddings.embedEach(texts, embedded.model);
  const probe = (whole: Float32Array, place: number): Probe => ({
    part: parts[place],
    text: texts[place]!,
    vectors: { whole, statements: [] },
  });
  return vectors && vectors.map(probe);
}

export function scoreOf(whole: number, statement: number, words: number): number {
  return (
    WEIGHTS.whole * whole + WEIGHTS.statement * Math.max(whole, statement) + WEIGHTS.words * words
  );
}

export function nearTexts(
  store: Store,
  fact: Draft,
  { text, vectors }: Probe,
  before?: Memory,
): Near[] {
  const scope = store.textIds(store.present, pool(fact, before));
  const cosines = (some: Float32Array[]): Float32Array =>
    store.embeddings.similarities({ model: store.embeddings.active, vectors: some });
  const whole = cosines([vectors.whole]);
  const statements = vectors.statements.length > 0 ? cosines(vectors.statements) : whole;
  const words = keywordScores(store.keywords, Scope.of(scope), text);
  const score = (textId: number): number =>
    scoreOf(whole[textId] || 0, statements[textId] || 0, words.get(textId) ?? 0);
  return best(scope, 2 * MOST.whole, score).map(({ textId, score }) => ({
    match: store.present.byText(textId)!,
    score,
  }));
}

/** A candidate, and by how much its score is below the best one's. */
export interface Chosen {
  match: Candidate;
  behind: number;
}

/** A clear favourite spares the judge the others. */
export function worthJudging(near: Near[], { part }: Probe): Chosen[] {
  const ranked = near.toSorted((a, b) => b.score - a.score);
  const capped = ranked.map(({ score }) => Math.min(score, CLEAR_SCORE));
  const odds = capped.map(Math.exp);
  const total = odds.reduce((sum, one) => sum + one, 0);
  return ranked
    .filter(({ score }, place) =>
      score < LEAST_SCORE ? place === 0 && !part : odds[place]! >= LEAST_SHARE * total,
    )
    .slice(0, part ? MOST.part : MOST.whole)
    .map(({ match }, place) => ({ match, behind: capped[0]! - capped[place]! }));
}
