/** Finds the passages of a repository's past that may hold a lesson, and that were not suggested before. */
import { messageOf } from '../../src/lib/shared/errors';
import type { Suggestion } from '../../src/lib/shared/suggestions';
import { codeOf } from '../files';
import type { Git } from '../repository/git';
import type { Transcripts } from '../transcripts/find';
import { emptyTally, passagesIn, type Tally } from '../transcripts/read';
import { history } from './commits';
import { Shortlist, type Asking } from './shortlist';

export const LIMITS = { usual: 30, most: 200 };

export interface Gathered {
  project: string;
  passages: Suggestion[];
  commits: number;
  /** Null if they were not read. */
  transcripts: (Tally & { compressed: number; unreadable: string[] }) | null;
}

export async function gather(
  asking: Asking,
  git: Git,
  transcripts?: Transcripts,
  onProgress?: (done: number, total: number) => void,
): Promise<Gathered> {
  const [said, committed] = [new Shortlist(asking), new Shortlist(asking)];
  let commits = 0;
  for await (const { read, passages } of history(git)) {
    commits += read;
    for (const passage of passages) await committed.add(passage);
  }
  await committed.finish();

  const [tally, unreadable] = [emptyTally(), [] as string[]];
  for (const [done, path] of transcripts?.paths.entries() ?? []) {
    onProgress?.(done, transcripts!.paths.length);
    try {
      for await (const passage of passagesIn(path, transcripts!.isOurs, tally))
        await said.add(passage);
    } catch (error) {
      if (!/^E[A-Z]+$/.test(codeOf(error) ?? '')) throw error;
      unreadable.push(messageOf(error));
    }
  }
  await said.finish();

  return {
    project: said.project || committed.project,
    passages: inTurns(said.best, committed.best).slice(0, asking.limit),
    commits,
    transcripts: transcripts ? { ...tally, compressed: transcripts.compressed, unreadable } : null,
  };
}

/** The scores of different classifiers do not compare, and neither origin should crowd out the other. */
function inTurns(a: Suggestion[], b: Suggestion[]): Suggestion[] {
  return (a.length > b.length ? a : b).flatMap((_, at) => [a[at] ?? [], b[at] ?? []].flat());
}
