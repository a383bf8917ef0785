/** All that warnings have learnt. `training/warnings/fit.ts` writes it. */
import { createClassifier, type Weights } from '../../shared/classifier';
import type { Net } from './net';
import type { Tagger } from './shunned';

export interface ReaderWeights {
  /** The stems that many projects use, in twenty groups from the commonest on. */
  common: string[];
  steps: Tagger;
  notes: Tagger;
  chores: Weights;
  stances: Weights;
  bans: Weights;
  failures: Weights;
}

/** A net for `words` is used while there is no embedder. */
export type NetName = 'prompt' | 'promptWords' | 'plan' | 'planWords' | 'edit' | 'failure';
export type Nets = Record<NetName, Net>;

/** What reads a text before it is compared with another. */
export interface Readers extends Pick<ReaderWeights, 'steps' | 'notes'> {
  /** From near 0 for a word of every project, to 1. */
  rarityOf(stem: string): number;
  choreOdds(text: string): number;
  /** How likely a step names something only to stay away from it. */
  avoidingOdds(text: string): number;
  /** How likely a rule forbids something, and does not just describe or demand. */
  banOdds(text: string): number;
  /** How likely a note tells of an error and its cause. */
  failureOdds(text: string): number;
}

export function readersOf(weights: ReaderWeights): Readers {
  const { common, steps, notes, chores, stances, bans, failures } = weights;
  const rarities = new Map(
    common.flatMap((stems, group) =>
      stems.split(' ').map((stem) => [stem, (group + 1) / (common.length + 1)] as const),
    ),
  );
  const classify = createClassifier<'chore' | 'other'>(chores);
  const stanceOf = createClassifier<'avoids' | 'other'>(stances);
  const banOf = createClassifier<'ban' | 'other'>(bans);
  const tell = createClassifier<'failure' | 'other'>(failures);
  return {
    steps,
    notes,
    rarityOf: (stem) => rarities.get(stem) ?? 1,
    choreOdds: (text) => classify(text).chore,
    avoidingOdds: (text) => stanceOf(text).avoids,
    banOdds: (text) => banOf(text).ban,
    failureOdds: (text) => tell(text).failure,
  };
}
