/** The messages of a checkout's commits, as passages. */
import { clipped, type Passage } from '../../src/lib/shared/suggestions';
import { DAY_MS } from '../../src/lib/shared/time';
import { fieldsOf, type Git } from '../repository/git';

interface Commit {
  hash: string;
  at: number;
  author: string;
  message: string;
}

/** What is older has seldom still to do with the code. */
export const MAX_COMMITS = 20_000;
const PAGE = 2_000;
const RECENT = { commits: 200, moves: 50, ms: 3 * DAY_MS };

const FORMAT = ['-z', '--encoding=UTF-8', '--no-notes', '--format=%H %at %an%n%B'];
/** What `git revert` and GitHub's button write. A squash may keep only the subject. */
const REVERTED = /^This reverts commit ([\da-f]{7,64})\b/m;
const REVERT_SUBJECT = /^(?:revert|reapply)\b/i;

function commitsIn(output: string | undefined): Commit[] {
  return fieldsOf(output).flatMap((entry) => {
    const [, hash, seconds, author = '', message = ''] =
      /^(\w+) (\d+) (.*)\n([^]*)/.exec(entry) ?? [];
    const at = Math.min(1000 * Number(seconds), Date.now());
    return hash ? [{ hash, at, author, message: clipped(message) }] : [];
  });
}

const isRevert = ({ message }: Commit): boolean => REVERT_SUBJECT.test(message);
const targetOf = ({ message }: Commit): string | undefined => REVERTED.exec(message)?.[1];
const reappliesOne = ({ message }: Commit): boolean =>
  /^(?:reapply\b|revert\W+revert\b)/i.test(message);

/**
 * Commits come newest first. A revert that was itself reverted no longer holds, and neither does the
 * message of a commit that was. `undone` carries those from page to page.
 */
async function passagesOf(
  git: Git,
  commits: Commit[],
  undone: string[],
  skipped = 0,
): Promise<Passage[]> {
  const latest = new Set(commits.slice(0, Math.max(0, RECENT.commits - skipped)));
  const standing = commits.filter((commit) => {
    if (undone.some((hash) => commit.hash.startsWith(hash))) return false;
    const target = targetOf(commit);
    if (target) undone.push(target);
    return !reappliesOne(commit) && !commit.author.endsWith('[bot]');
  });
  const targets = standing.flatMap((commit) => targetOf(commit) ?? []);
  const args = ['log', '--no-walk', '--ignore-missing', ...FORMAT, ...targets, '--'];
  const reverted = targets.length > 0 ? commitsIn(await git(args)) : [];
  return standing.map((commit) => {
    const target = targetOf(commit);
    return {
      from: isRevert(commit) || target ? 'revert' : 'commit',
      ref: commit.hash,
      at: commit.at,
      text: commit.message,
      recent: latest.has(commit),
      before: target && reverted.find(({ hash }) => hash.startsWith(target))?.message,
    };
  });
}

/** The history of HEAD, a page at a time. `read` is how many commits the page had. */
export async function* history(git: Git): AsyncGenerator<{ read: number; passages: Passage[] }> {
  const undone: string[] = [];
  for (let skip = 0; skip < MAX_COMMITS; skip += PAGE) {
    const range = ['--no-merges', `--skip=${skip}`, `--max-count=${PAGE}`, 'HEAD', '--'];
    const commits = commitsIn(await git(['log', ...FORMAT, ...range]));
    if (commits.length === 0) return;
    yield { read: commits.length, passages: await passagesOf(git, commits, undone, skip) };
  }
}

/** The reverts that were lately made in this worktree. Those that came with a pull are for `memora learn`. */
export async function recentReverts(git: Git): Promise<Passage[]> {
  const walk = ['log', '--walk-reflogs', `--max-count=${RECENT.moves}`, ...FORMAT];
  const made = ['--extended-regexp', '--grep-reflog=^(revert|commit)'];
  const reverts = commitsIn(await git([...walk, ...made, 'HEAD', '--'])).filter(
    (commit) => (isRevert(commit) || targetOf(commit)) && Date.now() - commit.at < RECENT.ms,
  );
  const kept: Commit[] = [];
  // One that was amended or reset away is still in the reflog.
  for (const commit of reverts) {
    const isAncestor = await git(['merge-base', '--is-ancestor', commit.hash, 'HEAD']);
    if (isAncestor !== undefined) kept.push(commit);
  }
  return passagesOf(git, kept, []);
}
