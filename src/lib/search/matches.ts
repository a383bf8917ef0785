/** Tells a match from a text that is only the nearest there is. docs/search.md has the measurements. */
import type { Embedded, Embeddings } from '../store/indexes/embeddings';
import { cosine } from '../store/indexes/vector-index';
import type { Recalled } from './recall';

/** The cosine that makes a match. Among more texts, one comes nearer by chance. */
const BAR = { least: 0.2, most: 0.3, fromTexts: 50, slope: 0.025 };
/** The share of the query's words that makes a match. A part of it makes up for a part of the cosine. */
const SHARE = 0.5;

/** An embedder puts strings without meaning near each other, and near any text with odd names in it. */
const NOISE = [
  'kdjwhf',
  'xvbqzt prwlk',
  'ooeuia',
  'grumblat snorfle',
  'lkhgsd',
  'wqrtzp',
  'mbnvxj',
  'zyxxyk',
];
const NOISY_FROM = 0.35;

const known = new WeakMap<Embeddings, Embedded>();

/** The cosine of a query with noise as a whole. */
export async function noisiness(
  embeddings: Embeddings,
  { model, vectors }: Embedded,
): Promise<number> {
  if (known.get(embeddings)?.model !== model) {
    const all = await embeddings.embedEach(NOISE, model);
    if (!all) return 0;
    const sum = all.reduce((a, b) => a.map((value, place) => value + b[place]!));
    const length = Math.hypot(...sum);
    known.set(embeddings, { model, vectors: [sum.map((value) => value / length)] });
  }
  return cosine(vectors.at(-1)!, known.get(embeddings)!.vectors[0]!);
}

/** A query that is much like noise must be nearer to a text than it is to that. */
export function matchesAmong(hits: Recalled[], texts: number, noise: number): Recalled[] {
  const byChance = BAR.least + BAR.slope * Math.log(Math.max(1, texts / BAR.fromTexts));
  const bar = Math.max(Math.min(BAR.most, byChance), noise > NOISY_FROM ? noise : 0);
  return hits.filter(
    ({ exact, dated, similarity, share }) =>
      exact > 0 || dated || Math.max(0, similarity) / bar + share / SHARE >= 1,
  );
}
