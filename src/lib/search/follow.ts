/** What a list or search does with superseded versions. */
import { CURRENT, LIVE, type Where } from '../store/queries/conditions';
import type { Memory } from '../model/memory';
import type { Snapshot } from '../store/state/snapshot';

export const FOLLOW_MODES = ['active', 'latest', 'full_history', 'all'] as const;
export type Follow = (typeof FOLLOW_MODES)[number];

export interface Hit {
  memory: Memory;
  score: number;
}

export function eligible(follow: Follow): Where {
  return follow === 'active' ? CURRENT : LIVE;
}

/** Swaps each hit for its current versions, or for its whole chain, and keeps at most `limit` hits. */
export function followChains(
  snapshot: Snapshot,
  hits: Hit[],
  follow: Follow,
  limit: number,
): Hit[] {
  if (follow === 'active' || follow === 'all') return hits.slice(0, limit);
  const { chains } = snapshot;
  const found = new Map<string, Hit>();
  let groups = 0;
  for (const { memory, score } of hits) {
    if (found.has(memory.uid)) continue;
    const uids = follow === 'latest' ? chains.heads(memory.uid) : chains.family(memory.uid);
    const fresh = snapshot.byUids(uids.filter((uid) => !found.has(uid)));
    if (fresh.length > 0 && ++groups > limit) break;
    for (const version of fresh) found.set(version.uid, { memory: version, score });
  }
  const followed = [...found.values()];
  return follow === 'latest' ? followed.slice(0, limit) : followed;
}
