/** The notes that may bear on a prompt or on a step of a plan, each with its signals. */
import type { Memory } from '../../model/memory';
import { readsWell } from '../../search/multilingual';
import { keywordScores } from '../../search/keywords';
import { best, type Query } from '../../search/rank';
import { recall } from '../../search/recall';
import { prepareQuery } from '../../search/search';
import { digest } from '../../shared/digest';
import type { Embedded } from '../../store/indexes/embeddings';
import { cosine } from '../../store/indexes/vector-index';
import type { Store } from '../../store/store';
import type { Signals } from './net';
import { overlapOf } from './overlap';
import { pursuedIn, readStep, type ReadStatement, type Words } from './reading';
import type { Shelf } from './shelf';

export interface Candidate {
  memory: Memory;
  /** The statement that matches. */
  key: ReadStatement;
  signals: Signals;
}

const FOUND = { prompt: 5, step: 3, guards: 2 };
/** What stands in for the cosines that a small store lacks. */
const CHANCE = 0.15;
const TENTH = 9;
const MAX_WORDS = 64;
/** A guard that is farther off and shares no telling word is not worth embedding. */
const NEAR = { cosine: 0.25, walks: 0.3 };
const KEPT_VECTORS = 4_000;

export async function bearingOnPrompt(
  shelf: Shelf,
  query: Query,
  typed: string,
): Promise<Candidate[]> {
  const { store, scope } = shelf;
  const question = { ...query, typed, count: FOUND.prompt };
  const hits = recall(store, store.present, scope, question).slice(0, FOUND.prompt);
  const found = hits.map(({ textId }) => textId);
  const candidates = await weigh(shelf, { ...query, text: typed }, found);
  for (const { memory, signals } of candidates) {
    const place = found.indexOf(memory.textId);
    signals.rank = place < 0 ? 0 : 1 / (place + 1);
    signals.identifier = Math.min(1, hits[place]?.exact ?? 0);
  }
  return candidates;
}

/** An embedder reads "without Redis" as "Redis", so it gets only what the step pursues. */
export async function queryOfStep({ store, readers }: Shelf, step: string): Promise<Query> {
  return { ...(await prepareQuery(store, pursuedIn(readers, step) || step)), text: step };
}

export function bearingOnStep(shelf: Shelf, query: Query): Promise<Candidate[]> {
  const { store, scope } = shelf;
  const scores = query.embedded && store.embeddings.similarities(query.embedded);
  const byWords = scores ? undefined : keywordScores(store.keywords, scope, query.text);
  const found = best(scope.textIds, FOUND.step, (id) => scores?.[id] ?? byWords?.get(id) ?? 0);
  return weigh(
    shelf,
    query,
    found.map(({ textId }) => textId),
    scores,
  );
}

/** Rules and rejections compete among themselves too, so that many facts cannot crowd them out. */
async function weigh(
  shelf: Shelf,
  { text, embedded }: Query,
  found: number[],
  similarities = embedded && shelf.store.embeddings.similarities(embedded),
): Promise<Candidate[]> {
  const asked = readStep(shelf.readers, text);
  const cosineOf = (textId: number): number => similarities?.[textId] || 0;
  const guards = [
    ...shelf.touchedBy(asked).slice(0, FOUND.guards),
    ...best(shelf.guards, FOUND.guards, cosineOf),
  ];
  const whole = wholeWeight(shelf, asked);
  const common = {
    chore: shelf.readers.choreOdds(text),
    avoiding: shelf.readers.avoidingOdds(text),
    length: Math.log1p(Math.min(asked.size, 30)),
    avoids: Math.max(0, ...[...asked.values()].map(({ shunned }) => shunned)),
    store: Math.log(Math.min(Math.max(shelf.scope.size, 3), 600)),
  };
  const candidates = [...new Set([...found, ...guards.map(({ textId }) => textId)])]
    .flatMap((textId) => shelf.read(textId, asked) ?? [])
    .filter(({ statements }) => statements.length > 0)
    .map(({ memory, statements }): Candidate => {
      const { key, signals } = overlapOf(shelf, asked, statements);
      return {
        memory,
        key,
        signals: { ...common, ...signals, covers: signals.shared! ** 2 / whole },
      };
    });
  const mostShared = Math.max(...candidates.map(({ signals }) => signals.shared!));
  for (const { signals } of candidates) signals.sharedBehind = mostShared - signals.shared!;
  if (!embedded) return candidates;

  const nearest = best(shelf.scope.textIds, TENTH + 1, cosineOf);
  for (const { memory, key, signals } of candidates) {
    const own = cosineOf(memory.textId);
    const rival = nearest.find(({ textId }) => textId !== memory.textId)?.score ?? CHANCE;
    const isNear = key.shuns && (own >= NEAR.cosine || signals.walks! >= NEAR.walks);
    const [statement, shunned] = isNear
      ? await cosinesWith(shelf.store, embedded, [key.text, key.shuns])
      : [];
    Object.assign(signals, {
      cosine: own,
      lead: own - rival,
      tenth: nearest[TENTH]?.score ?? CHANCE,
      statementCosine: statement ?? own,
      shunnedCosine: shunned ?? 0,
      foreign: Number(!readsWell(embedded.model, text)),
    });
  }
  return candidates;
}

function wholeWeight(shelf: Shelf, asked: Words): number {
  const words = [...asked.values()].slice(0, MAX_WORDS);
  return words.reduce((sum, { term }) => sum + shelf.weightOf(term), 0.1);
}

const vectors = new Map<string, Float32Array>();

/** The store has no vectors of statements. The same few guards come up again and again. */
async function cosinesWith(store: Store, query: Embedded, texts: string[]): Promise<number[]> {
  const cosines: number[] = [];
  for (const text of texts) {
    const key = `${query.model} ${digest(text)}`;
    const vector = vectors.get(key) ?? (await store.embeddings.embedEach([text], query.model))?.[0];
    if (!vector) return [];
    vectors.delete(key);
    vectors.set(key, vector);
    if (vectors.size > KEPT_VECTORS) vectors.delete(vectors.keys().next().value!);
    cosines.push(Math.max(...query.vectors.map((own) => cosine(own, vector))));
  }
  return cosines;
}
