/**
 * Which memories are worth putting before an agent that has not asked for any. Whether the prompt is
 * about anything known is decided once, from all of its best hits: the right hit alone often looks
 * no better than the best one of an unrelated prompt. docs/agents.md says how the weights were found.
 */
import { readsWell } from '../../search/multilingual';
import { best, type Query } from '../../search/rank';
import { recall } from '../../search/recall';
import type { Scope } from '../../search/scope';
import { phrase } from '../../store/queries/words';
import type { Store } from '../../store/store';
import { isStopWord } from '../../text/language';
import { queryTerms } from '../../text/terms';

export const MAX_RECALLED = 5;

const WEIGHTS = { nearest: 19, tenthNearest: 8, rareWords: 1.6, identifier: 5, foreign: -3.3 };
/** The more memories there are, the better the best chance match is. */
const BAR = { base: 7.4, perLogSize: 1.15, fromSize: 64, toSize: 5_000 };
/** Without an embedder, a hit must hold much of the prompt, and more than one word of it. */
const BY_KEYWORDS = { score: 0.3, rareWords: 1.2 };
/** A hit that scores less than this share of the best one is left out. */
const SHARE_OF_BEST = 0.45;

const MAX_RARE_WORDS = 3;
const MAX_TERMS = 64;
/** A word that so many texts hold tells nothing. */
const COMMON = 2_000;

/** The text ids, best first. None when nothing bears on the prompt. */
export function relevantTexts(store: Store, scope: Scope, query: Query, typed: string): number[] {
  const question = { ...query, typed, count: MAX_RECALLED };
  const hits = recall(store, store.present, scope, question).slice(0, MAX_RECALLED);
  if (!hits[0]) return [];
  const { score } = hits[0];
  const textIds = hits.map(({ textId }) => textId);
  const identifier = Math.max(...hits.map(({ exact }) => exact));

  const bears = (): boolean => {
    const rareWords = mostRareWords(store, scope, typed, textIds);
    if (!query.embedded) return score >= BY_KEYWORDS.score && rareWords >= BY_KEYWORDS.rareWords;
    const similarities = store.embeddings.similarities(query.embedded);
    const cosineOf = (textId: number): number => similarities[textId] || 0;
    const evidence =
      WEIGHTS.nearest * Math.max(...textIds.map(cosineOf)) +
      WEIGHTS.tenthNearest * (best(scope.textIds, 10, cosineOf)[9]?.score ?? 0) +
      WEIGHTS.rareWords * rareWords +
      WEIGHTS.identifier * identifier +
      WEIGHTS.foreign * Number(!readsWell(query.embedded.model, typed));
    const size = Math.min(BAR.toSize, Math.max(BAR.fromSize, scope.size));
    return evidence >= BAR.base + BAR.perLogSize * Math.log(size / BAR.fromSize);
  };
  if (identifier < 1 && !bears()) return [];
  return hits.filter((hit) => hit.score >= SHARE_OF_BEST * score).map(({ textId }) => textId);
}

/** The most words of the prompt that one of the texts holds. A word that no other has counts 1. */
function mostRareWords(
  { keywords }: Store,
  scope: Scope,
  prompt: string,
  textIds: number[],
): number {
  const rarity = (holders: number): number => Math.log((scope.size + 1) / (holders + 0.5));
  const sums = textIds.map(() => 0);
  const terms = queryTerms(prompt).filter((term) => !isStopWord(term));
  for (const term of terms.slice(0, MAX_TERMS)) {
    const matches = keywords.textsWith(phrase([term]), COMMON);
    const holders = matches.length < COMMON ? matches.filter((textId) => scope.has(textId)) : [];
    textIds.forEach((textId, index) => {
      if (holders.includes(textId)) sums[index]! += rarity(holders.length) / rarity(1);
    });
  }
  return Math.min(MAX_RARE_WORDS, Math.max(...sums));
}
