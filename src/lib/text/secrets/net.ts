/** A small net that weighs a value's look and context together. training/README.md has its data. */
import { createAdder, type Weights } from '../../shared/classifier';
import type { Candidate } from './context';

/** Its `labels` are the hidden units. */
export interface Net extends Weights {
  outputs: number[];
}

/**
 * The log odds from which a value is a secret. One that the grammar announces is let go only if the
 * net is fairly sure that it is none. With no name of a secret in reach, it must be sure that it is one.
 */
export const GATES = { announced: -2.5, named: -0.5, unnamed: 1 };

export function createScorer(net: Net): (candidate: Candidate) => number {
  const add = createAdder(net);
  return ({ features }) => {
    const units = [...net.bias];
    for (const id of features) add(units, id, 1);
    return units.reduce((sum, unit, at) => sum + Math.max(0, unit) * net.outputs[at]!, 0);
  };
}

export const passes = ({ kind, role }: Candidate, score: number, gates = GATES): boolean =>
  score >= gates[kind ? 'announced' : role ? 'named' : 'unnamed'];
