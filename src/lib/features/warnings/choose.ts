import type { Net } from './net';

export type Choice = keyof typeof CHOICES;

/**
 * A prompt that is about something known gets the likely notes beside the best one, since the right
 * one is often second. A warning must stand by itself.
 */
const CHOICES = {
  prompt: { most: 5, belowGate: 2.5, belowBest: 4 },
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
