/** Whether the work of one commit has reached another: by a merge, or as the same lines under other commits. */
import { fieldsOf, type Git } from './git';

const MAX_KEPT = 2_000;
/** Of a larger change, the first so many files speak for the rest. */
const MAX_FILES = 200;
const MAX_COMMITS = 1_000;
const PATCH = ['-p', '-U0', '--full-index', '--no-renames', '--no-ext-diff', '--no-textconv'];

export class Reach {
  /** Commits never change, and so neither do these answers. */
  readonly #answers = new Map<string, string | undefined>();
  readonly #copied = new Map<string, boolean>();

  constructor(private readonly git: Git) {}

  async isAncestor(commit: string, of: string): Promise<boolean> {
    return (await this.#base(commit, of)) === commit;
  }

  async reaches(commit: string, target: string): Promise<boolean> {
    return (await this.isAncestor(commit, target)) || this.isCopied(commit, target);
  }

  /** As by a rebase, a squash or a cherry-pick: each line that it changed, the target has changed too. */
  async isCopied(commit: string, target: string): Promise<boolean> {
    const base = await this.#base(commit, target);
    if (!base || base === target) return false;
    const key = commit + target;
    if (!this.#copied.has(key)) keep(this.#copied, key, await this.#compare(base, commit, target));
    return this.#copied.get(key)!;
  }

  /** Whether a merge commit brought it in. One that is on the target's own line may have come from there. */
  async wasMerged(commit: string, target: string): Promise<boolean> {
    if (commit === target || !(await this.isAncestor(commit, target))) return false;
    const line = await this.git(['rev-list', '--first-parent', '--parents', target, `^${commit}`]);
    return fieldsOf(line, '\n').at(-1)?.split(' ')[1] !== commit;
  }

  /** The tips that merge commits since `after` say they took from a branch of this name. */
  async mergedAs(branch: string, after: string, target: string): Promise<string[]> {
    const merges = [
      'log',
      '--merges',
      '--format=%P %s',
      `-${MAX_COMMITS}`,
      target,
      `^${after}`,
      '--',
    ];
    return fieldsOf(await this.git(merges), '\n').flatMap((line) => {
      const [, tip, ...subject] = line.replace(/ into \S+$/, '').split(' ');
      const names = subject.map((word) => word.replaceAll("'", ''));
      return names.some((name) => name === branch || name.endsWith(`/${branch}`)) ? tip! : [];
    });
  }

  async #base(commit: string, target: string): Promise<string | undefined> {
    if (commit === target) return commit;
    const key = commit + target;
    const base = this.#answers.get(key) ?? (await this.git(['merge-base', commit, target]))?.trim();
    keep(this.#answers, key, base);
    return base;
  }

  async #compare(base: string, commit: string, target: string): Promise<boolean> {
    const names = await this.git(['diff', '-z', '--name-only', '--no-renames', base, commit, '--']);
    const files = fieldsOf(names)
      .slice(0, MAX_FILES)
      .map((path) => `:(literal)${path}`);
    if (files.length === 0) return false;
    const range = ['--format=', '--full-history', `-${MAX_COMMITS}`, target, `^${base}`];
    const theirs = linesOf(await this.git(['log', ...PATCH, ...range, '--', ...files]));
    if (theirs.size === 0) return false;
    const ours = linesOf(await this.git(['diff', ...PATCH, base, commit, '--', ...files]));
    return ours.size > 0 && [...ours].every((line) => theirs.has(line));
  }
}

function keep<T>(kept: Map<string, T>, key: string, value: T): void {
  if (kept.size >= MAX_KEPT) kept.clear();
  kept.set(key, value);
}

/** What patches add and remove, by file. Two diffs may differ on which bracket went, so those are left out. */
function linesOf(patches = ''): Set<string> {
  const lines = new Set<string>();
  let [file, blob, inHunk] = ['', '', false];
  for (const line of patches.split('\n')) {
    if (line.startsWith('diff --git ')) {
      [file, inHunk] = [line, false];
      lines.add(file);
    } else if (line.startsWith('@@')) inHunk = true;
    else if (line.startsWith('index ')) blob = line.split('..')[1] ?? '';
    else if (line.startsWith('Binary ')) lines.add(file + blob);
    else if (inHunk && /^[+-].*[\p{L}\p{N}]/u.test(line)) lines.add(file + line.trimEnd());
  }
  return lines;
}
