/** Lets the reader meet what is newer before what it has changed, or may have. */
import type { Outdated } from '../model/lineage';
import type { Memory } from '../model/memory';
import type { Snapshot } from '../store/state/snapshot';
import type { Hit } from './follow';
import type { Matcher } from './matching';
import type { Scope } from './scope';

/** Only so many of the best hits bring a successor. */
const LEADING = 2;
/** A successor may have been outdated in its turn. */
const MAX_STEPS = 3;

interface Asked {
  scope: Scope;
  matcher: Matcher;
  limit: number;
}

/** Hits change places only within whole pages, so that the order is the same from any offset. */
export function inPages(snapshot: Snapshot, hits: Hit[], asked: Asked, pageSize: number): Hit[] {
  const all = withSuccessors(snapshot, hits, asked, pageSize);
  const ordered: Hit[] = [];
  for (let start = 0; start < all.length; start += pageSize)
    ordered.push(...newerFirst(snapshot, all.slice(start, start + pageSize), asked.matcher));
  return ordered;
}

/** The current version of what replaced a statement. A collapsed duplicate means its match. */
export function successorOf(snapshot: Snapshot, { by }: Outdated): Memory | undefined {
  const later = snapshot.find(snapshot.numberOf(by)!);
  return later && snapshot.byUids(snapshot.chains.heads(later.uid).slice(0, 1))[0];
}

/**
 * The first `limit` hits. One that was found for words which are outdated is preceded by the memory
 * that replaced them, with its score: that one answers the query, and may share no word with it.
 */
export function withSuccessors(
  snapshot: Snapshot,
  hits: Hit[],
  { scope, matcher, limit }: Asked,
  pageSize = limit,
): Hit[] {
  const placed = new Map<string, Hit>();
  const place = ({ memory, score }: Hit, steps: number): void => {
    if (placed.has(memory.uid)) return;
    const gone = steps > 0 ? matcher.outdatedMatch(memory) : undefined;
    const successor = gone && successorOf(snapshot, gone);
    if (successor && scope.has(successor.textId)) place({ memory: successor, score }, steps - 1);
    if (!placed.has(memory.uid)) placed.set(memory.uid, { memory, score });
  };
  hits.forEach((hit, index) => {
    // A successor takes no place that one of the leading hits needs.
    const room = pageSize - placed.size - (LEADING - index);
    place(hit, index < LEADING ? Math.min(MAX_STEPS, room) : 0);
  });
  return [...placed.values()].slice(0, limit);
}

/**
 * Moves a hit that may have replaced another just before that one, with its score. It only reorders,
 * so a guess never costs a hit its place on the page, and a rival brings no rivals of its own.
 */
export function newerFirst<H extends Hit>(snapshot: Snapshot, hits: H[], matcher: Matcher): H[] {
  const placed = new Map<string, H>();
  for (const hit of hits) {
    const { memory, score } = hit;
    if (placed.has(memory.uid)) continue;
    const doubts = snapshot
      .doubtsAgainst(memory.uid)
      .map(({ newer, statement }) => ({ by: newer, ...statement }));
    const suspects = snapshot
      .marksOn(memory.uid)
      .filter(({ standing }) => standing === 'suspected');
    const onBranches = snapshot
      .sparedFrom(memory.uid)
      .flatMap(({ by, unsure }) => (unsure ? [{ by, text: undefined }] : []));
    const rivals = [...doubts, ...suspects, ...onBranches]
      .filter(({ by }) => hits.some((other) => other.memory.uid === by))
      .filter(({ text }) => text === undefined || matcher.isAbout(memory, text))
      .map(({ by }) => by);
    for (const other of hits.filter((other) => rivals.includes(other.memory.uid)).sort(newest))
      if (!placed.has(other.memory.uid)) placed.set(other.memory.uid, { ...other, score });
    placed.set(memory.uid, hit);
  }
  return [...placed.values()];
}

const newest = (a: Hit, b: Hit): number => b.memory.hlc - a.memory.hlc;
