/**
 * An answer often lacks the question's words, which stand in the turn or the fragment before it. So a
 * hit lifts its neighbours part of the way to its own score, as far as they belong with it.
 */
import type { Setting } from '../store/rows';
import type { Snapshot } from '../store/state/snapshot';
import type { Scope, Scores } from './scope';

/** The share of the gap that a neighbour makes up, by its distance. */
const SHARES: [steps: number, share: number][] = [
  [1, 0.5],
  [-1, 0.5],
  [2, 0.25],
  [-2, 0.25],
];
const SHARE_OF_REPLY = 0.8;

/** Writes further apart are not one train of thought. */
const SITTING_MS = 60 * 60_000;

/** Notes on different things stay below the first cosine, and so pass on nothing. */
const KINSHIP = { from: 0.35, to: 0.55 };
const KINSHIP_OF_FRAGMENTS = 0.5;

export function contextGains(
  snapshot: Snapshot,
  scope: Scope,
  hits: number[],
  scoreOf: (textId: number) => number,
  cosineOf: (textA: number, textB: number) => number,
): Scores {
  const around = hits.flatMap((id) => SHARES.flatMap(([steps]) => scope.beside(id, steps) ?? []));
  const rows = new Map(snapshot.bulk.settings([...hits, ...around]).map((row) => [row.id, row]));
  const gains: Scores = new Map();
  for (const hit of hits.map((id) => rows.get(id)!)) {
    for (const [steps, usual] of SHARES) {
      const other = rows.get(scope.beside(hit.id, steps) ?? -1);
      if (!other || !together(hit, other, steps)) continue;
      const share = steps === 1 && hit.asks ? SHARE_OF_REPLY : usual;
      const gain =
        share * kinship(hit, cosineOf(hit.id, other.id)) * (scoreOf(hit.id) - scoreOf(other.id));
      if (gain > (gains.get(other.id) ?? 0)) gains.set(other.id, gain);
    }
  }
  return gains;
}

function together(a: Setting, b: Setting, steps: number): boolean {
  if (a.project !== b.project || a.document !== b.document) return false;
  return a.document === null
    ? Math.abs(a.createdAt - b.createdAt) <= SITTING_MS
    : Number(b.ordinal) - Number(a.ordinal) === steps;
}

/** From 0 to 1. */
function kinship({ document }: Setting, cosine: number): number {
  const alike = Math.min(1, (cosine - KINSHIP.from) / (KINSHIP.to - KINSHIP.from));
  return Math.max(alike, document === null ? 0 : KINSHIP_OF_FRAGMENTS);
}
