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
 * with. Most steps on a rule's topic follow it, so a rule needs a word of its own to be gone against.
 */
export function mayWarnOfStep(signals: Signals): boolean {
  const { rejection, rule, noteShuns, stance, walksSure, walksTop, drops } = signals;
  if (stance! >= 0.45) return false;
  if (rejection! >= Math.max(0.2, rule!)) return true;
  const takesUp = walksSure! >= 0.5 && walksTop! >= 0.4;
  return (takesUp && (rule! >= 0.15 || noteShuns! >= 0.8)) || (rule! >= 0.5 && drops! >= 0.8);
}
