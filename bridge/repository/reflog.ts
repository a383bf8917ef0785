/** Follows a line of work through git's reflogs, which alone tell its own commits from those it took in. */
import type { Work } from '../../src/lib/shared/repository';
import { fieldsOf, type Git } from './git';

export interface Move {
  commit: string;
  /** In seconds. */
  time: number;
  subject: string;
}

export interface Trail {
  /** The commits that were made on it after the note, oldest first. */
  commits: string[];
  /** Whether the ref is still on it. */
  current: boolean;
}

const MAX_MOVES = 5_000;
const MAKES = /^(?:commit|cherry-pick|revert|am)\b/;
/** These carry the commits along, if there are any. */
const CARRIES = /^(?:merge|pull)\b.*: Merge made|\(finish\)/;
const DISCARDS = /^(?:reset|branch):/;

/** Oldest first. */
export async function movesOf(git: Git, ref: string): Promise<Move[]> {
  const format = ['--date=unix', '--format=%H %gd %gs', `-${MAX_MOVES}`];
  return fieldsOf(await git(['log', '--walk-reflogs', ...format, ref, '--']), '\n')
    .reverse()
    .flatMap((line) => {
      const [, commit, time, subject = ''] = /^(\w+) \S*\{(\d+)\} ?(.*)/.exec(line) ?? [];
      return commit ? [{ commit, time: Number(time), subject }] : [];
    });
}

/** In a branch's own reflog. Undefined if that is of another branch with the same name. */
export function trailOfBranch(moves: Move[], work: Work): Trail | undefined {
  const start = moves.findLastIndex((move) => isStart(move, work));
  return start < 0 ? undefined : { commits: madeIn(moves.slice(start), work), current: true };
}

/** In the reflog of a worktree's HEAD, which outlives a deleted branch and has what had none. */
export function trailOfHead(
  moves: Move[],
  work: Work,
  isBranch: (name: string) => boolean,
): Trail | undefined {
  const switches = moves.map(({ subject }) =>
    /^checkout: moving from (\S+) to (\S+)/.exec(subject),
  );
  const fits = (name?: string): boolean =>
    name === undefined || (work.detached ? !isBranch(name) : name === work.branch);
  let name = switches.find(Boolean)?.[1];
  const names = moves.map(({ subject }, place) => {
    const rebased = /\(finish\): returning to refs\/heads\/(\S+)/.exec(subject)?.[1];
    return (name = switches[place]?.[2] ?? rebased ?? name);
  });
  const start = moves.findLastIndex((move, place) => isStart(move, work) && fits(names[place]));
  if (start < 0) return undefined;

  const own = [moves[start]!];
  let [line, current] = [names[start], true];
  for (let place = start + 1; place < moves.length; place++) {
    const move = moves[place]!;
    const stays = move.commit === own.at(-1)!.commit;
    if (switches[place]) {
      // Commits without a branch go on under the one that is made for them.
      const adopted: boolean = current && work.detached === true && stays && own.length > 1;
      if (adopted) line = names[place];
      current = stays && (names[place] === line || (work.detached === true && fits(names[place])));
    } else if (names[place] !== names[place - 1]) current = names[place] === line;
    if (current) own.push(move);
  }
  return { commits: madeIn(own, work), current };
}

const isStart = ({ commit, time }: Move, work: Work): boolean =>
  commit === work.commit && time <= work.at;

function madeIn([first, ...moves]: Move[], { own }: Work): string[] {
  const made: string[] = [];
  for (const [place, { commit, subject }] of moves.entries()) {
    const begun = own || made.length > 0;
    if (begun && DISCARDS.test(subject) && commit !== (moves[place - 1] ?? first!).commit) break;
    if (MAKES.test(subject) || (begun && CARRIES.test(subject))) made.push(commit);
  }
  return made;
}
