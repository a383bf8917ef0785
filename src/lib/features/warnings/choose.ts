import type { Net, Signals } from './net';

export type Choice = keyof typeof CHOICES;

/**
 * A prompt that is about something known gets the likely notes beside the best one, since the right
 * one is often second. A warning must stand by itself.
 */
const CHOICES = {
  prompt: { most: 5, belowGate: 4, belowBest: 5 },
  warning: { most: 2, belowGate: 0, belowBest: 2 },
};

/** The best first, and none unless one of them passes the gate. */
export function chosen<T extends { logit: number }>(all: T[], { gate }: Net, choice: Choice): T[] {
  const { most, belowGate, belowBest } = CHOICES[choice];
  const ranked = all.toSorted((a, b) => b.logit - a.logit);
  if (!ranked[0] || ranked[0].logit < gate) return [];
  const least = Math.max(gate - belowGate, ranked[0].logit - belowBest);
  return ranked.filter(({ logit }) => logit >= least).slice(0, most);
}

/**
 * Whatever the net says, a plain fact warns of no step, and neither does a note that the step agrees
 * with. Most steps on a rule's topic follow it, so the step must take up the words that it forbids.
 */
export function mayWarnOfStep(signals: Signals): boolean {
  const { rejection, rule, noteShuns, stance, avoiding, walksSure, walksTop, walksShare } = signals;
  if (stance! >= (avoiding! > 0.5 ? 0.2 : 0.45)) return false;
  // A rejection in unusual words gets low odds, which are still above a plain fact's.
  if (rejection! >= (rule! < 0.5 ? 0.04 : 0.2)) return true;
  const takesUp = walksSure! >= 0.5 && walksTop! >= 0.5 && walksShare! >= 0.3;
  return rule! < 0.5 ? takesUp || (noteShuns! >= 0.3 && walksTop! >= 0.5) : takesUp;
}

/** A rule's words are the everyday words of its code base, so an edit must hold much of what it forbids, or import or quote it. */
export function mayStopEdit({ rejection, rule, walksShare, imported, quotes }: Signals): boolean {
  return rejection! > rule! || walksShare! >= 0.5 || imported! >= 0.5 || quotes === 1;
}
