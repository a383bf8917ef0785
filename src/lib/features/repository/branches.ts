/** What a note from a branch retires is retired on that branch alone, until its work reaches the default one. */
import type { Memory } from '../../model/memory';
import { MemoraError } from '../../shared/errors';
import type { Progress, Work } from '../../shared/repository';
import { learntIn } from '../../store/queries/branches';
import type { Apart } from '../../store/state/apart';
import type { Call } from '../call';

export interface Viewpoint {
  /** The work whose retirements do not count for this caller. */
  apart: Apart;
  /** What the caller's writes belong to. Null on the default branch, and undefined where that is not known. */
  work?: Work | null;
  warnings: string[];
}

/** A caller outside the checkout, such as the app, can tell nothing of a branch, and sees both facts. */
export async function viewpointOf(call: Call, writes: boolean): Promise<Viewpoint> {
  const own = call.store.branches
    .followed()
    .filter(({ project }) => project === call.project)
    .map(({ work }) => work);
  const warnings: string[] = [];
  const { standings, work } = await standingsOf(call, own, writes).catch((error: unknown) => {
    if (!(error instanceof MemoraError) || error.code === 'cancelled') throw error;
    warnings.push(`The checkout’s branch is not known: ${error.message}`);
    return { standings: new Map<string, Progress['standing']>(), work: undefined };
  });
  // Asking may have brought the records up to date.
  const apart = call.store.branches.retiring().flatMap(({ work }): Apart => {
    const standing = standings.get(work) ?? 'unknown';
    return standing === 'apart' || standing === 'unknown' ? [[work, standing === 'unknown']] : [];
  });
  // What this very call retires must count in its result.
  return { apart: apart.filter(([other]) => other !== JSON.stringify(work)), work, warnings };
}

/** How the work of these notes stands to the caller's checkout, by uid. */
export async function standingsOfNotes(
  call: Call,
  memories: Memory[],
): Promise<Map<string, Progress['standing']>> {
  const notes = memories.flatMap(({ uid, branch, project }) =>
    branch && project === call.project ? [[uid, JSON.stringify(branch)] as const] : [],
  );
  const { standings } = await standingsOf(call, [...new Set(notes.map(([, work]) => work))], false);
  return new Map(notes.map(([uid, work]) => [uid, standings.get(work) ?? 'unknown']));
}

/**
 * Asks the checkout, and records what will outlast the branch: that its work has landed, or else its
 * last commit.
 */
async function standingsOf(
  call: Call,
  stored: string[],
  wantsOwn: boolean,
): Promise<{ standings: Map<string, Progress['standing']>; work?: Work | null }> {
  const standings = new Map<string, Progress['standing']>();
  const works = stored.map((work) => JSON.parse(work) as Work);
  const found =
    (works.length > 0 || wantsOwn) && (await call.repository?.branches({ works, wantsOwn }));
  if (!found) return { standings };

  const followed = new Set(call.store.branches.followed().map(({ work }) => work));
  const news: [string, Work | null][] = [];
  for (const [place, { standing, tip }] of found.progress.entries()) {
    const [key, work] = [stored[place]!, works[place]!];
    standings.set(key, standing);
    if (standing === 'landed') news.push([key, null]);
    else if (tip && tip !== work.tip && followed.has(key)) {
      news.push([key, { ...work, tip }]);
      standings.set(JSON.stringify({ ...work, tip }), standing);
    }
  }
  const changes = news.flatMap(([key, work]) =>
    call.store.present.pluck('uid', learntIn(key)).map((uid) => ({ uid, work })),
  );
  if (changes.length > 0)
    call.writeAside((tx) => changes.forEach(({ uid, work }) => tx.set(uid, 'branch', work)));
  return { standings, work: found.own };
}
