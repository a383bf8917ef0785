import type { Ruling } from '../../features/review/settle';

export interface Verdict {
  verdict: Ruling | 'merge';
  name: string;
  /** What it does, with the two numbers. */
  effect: (older: string, newer: string) => string;
}

/** In the order of their keys, from 1. */
export const VERDICTS: Verdict[] = [
  {
    verdict: 'update',
    name: 'The newer is right',
    effect: (older, newer) => `${newer} replaces ${older}`,
  },
  {
    verdict: 'outdated',
    name: 'The older is right',
    effect: (older, newer) => `${older} replaces ${newer}`,
  },
  {
    verdict: 'duplicate',
    name: 'They say the same',
    effect: (older, newer) => `${newer} is hidden as a duplicate of ${older}`,
  },
  {
    verdict: 'related',
    name: 'Both are true',
    effect: (older, newer) => `${older} and ${newer} stay, linked`,
  },
  {
    verdict: 'new',
    name: 'They are unrelated',
    effect: (older, newer) => `${older} and ${newer} stay, unlinked`,
  },
  {
    verdict: 'merge',
    name: 'Join the texts',
    effect: (older, newer) => `${older} takes the text of ${newer}`,
  },
];
