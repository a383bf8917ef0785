/** Which branch a checkout is on, and how far the work of a branch has come. */
import { existsSync, readdirSync } from 'node:fs';
import { join, relative } from 'node:path';
import type { Progress, Work } from '../../src/lib/shared/repository';
import { readIfThere } from '../files';
import { hashOf } from './hashes';
import { fieldsOf, isCommit, Kept } from './git';
import { Reach } from './reach';
import { movesOf, trailOfBranch, trailOfHead, type Move, type Trail } from './reflog';
import type { Worktree } from './worktree';

/** Where `origin` does not say which is the default branch, it is the first of these that exists. */
const USUAL_DEFAULTS = ['main', 'master', 'trunk', 'develop'];
const [LOCAL, REMOTE] = ['refs/heads/', 'refs/remotes/origin/'];
/** A branch may go on after it was squashed, so its last few commits are tried. */
const LAST_TIPS = 3;

interface Refs {
  commits: Map<string, string>;
  /** Undefined for a detached HEAD. */
  branch?: string;
  head?: string;
  trunk?: string;
  /** The default branch's commits, here and on `origin`. */
  targets: string[];
  moves: Map<string, Promise<Move[]>>;
}

export class Branches {
  readonly #reach: Reach;
  readonly #refs = new Kept<Refs>();
  readonly #here = new WeakMap<Refs, Promise<Work | null>>();
  readonly #known = new WeakMap<Refs, Map<string, Promise<Progress>>>();
  /** The branches whose refs are watched for a change. */
  readonly #watched = new Set(['HEAD', ...USUAL_DEFAULTS]);

  constructor(
    private readonly tree: Worktree,
    private readonly marks: string[],
  ) {
    this.#reach = new Reach(tree.git);
  }

  /** Null on the default branch, and in a repository that has none. */
  async here(): Promise<Work | null> {
    const refs = await this.#current([]);
    if (!this.#here.has(refs)) this.#here.set(refs, this.#workOn(refs));
    return this.#here.get(refs)!;
  }

  /** One after another until `deadline`. The rest are unknown for now. */
  async progressOf(works: Work[], deadline: number): Promise<Progress[]> {
    const refs = await this.#current(works);
    if (!this.#known.has(refs)) this.#known.set(refs, new Map());
    const known = this.#known.get(refs)!;
    const isOwn = (work: Work): number => Number(work.branch === refs.branch);
    const found = new Map<Work, Progress>();
    for (const work of works.toSorted((a, b) => isOwn(b) - isOwn(a) || b.at - a.at)) {
      const key = JSON.stringify(work);
      if (!known.has(key) && Date.now() < deadline) known.set(key, this.#progress(work, refs));
      const late: Progress = { standing: isOwn(work) ? 'here' : 'unknown' };
      found.set(work, (await known.get(key)) ?? late);
    }
    return works.map((work) => found.get(work)!);
  }

  async #current(works: Work[]): Promise<Refs> {
    const { tree } = this;
    const rebased = ['rebase-merge', 'rebase-apply']
      .map((folder) => readIfThere(join(tree.gitDir, folder, 'head-name'))?.trim())
      .find((name) => name?.startsWith(LOCAL));
    for (const { branch, detached } of works) if (!detached) this.#watched.add(branch);
    const watched = [...this.#watched].flatMap((name) => [LOCAL + name, REMOTE + name]);
    const stamp = [await tree.head(), rebased, tree.stampOfRefs(...watched)].join();
    const refs = await this.#refs.at(stamp, () => this.#read(rebased));
    for (const name of [refs.trunk, refs.branch]) if (name) this.#watched.add(name);
    return refs;
  }

  async #read(rebased: string | undefined): Promise<Refs> {
    const format = '--format=%(refname) %(objectname) %(symref) %(HEAD)';
    const rows = fieldsOf(await this.tree.git(['for-each-ref', format, LOCAL, REMOTE]), '\n').map(
      (line) => line.split(' '),
    );
    const commits = new Map(rows.map(([name, commit]) => [name!, commit!]));
    const targetsOf = (name?: string): string[] => [
      ...new Set([LOCAL, REMOTE].flatMap((place) => (name && commits.get(place + name)) || [])),
    ];
    const named = rows.find(([name]) => name === `${REMOTE}HEAD`)?.[2]?.slice(REMOTE.length);
    const trunk = [named, ...USUAL_DEFAULTS].find((name) => targetsOf(name).length > 0);
    const ref = rows.find((row) => row[3] === '*')?.[0] ?? rebased;
    const head = ref ? commits.get(ref) : await this.tree.head();
    const branch = ref?.slice(LOCAL.length);
    return { commits, branch, head, trunk, targets: targetsOf(trunk), moves: new Map() };
  }

  async #workOn(refs: Refs): Promise<Work | null> {
    const { branch, head: commit, trunk, targets } = refs;
    if (!commit || !trunk || branch === trunk) return null;
    const last =
      branch === undefined ? undefined : (await this.#moves(refs, LOCAL + branch)).at(-1);
    // A branch that was just made from another has that one's commit.
    const isBorrowed = last?.subject.startsWith('branch:') && !refs.commits.has(REMOTE + branch);
    return {
      branch: branch ?? `detached at ${commit.slice(0, 7)}`,
      ...(branch === undefined && { detached: true }),
      commit,
      own: !isBorrowed && !(await some(targets, (target) => this.#reach.reaches(commit, target))),
      at: Math.floor(Date.now() / 1000),
      worktree: this.#markOf(this.tree.gitDir),
      marks: this.marks,
    };
  }

  async #progress(work: Work, refs: Refs): Promise<Progress> {
    const reach = this.#reach;
    const { branch, commit } = work;
    if (!isCommit(commit) || !isCommit(work.tip ?? commit)) return { standing: 'unknown' };
    const trail = await this.#trail(work, refs);
    const made = [work.own ? commit : [], work.tip ?? [], trail?.commits ?? []].flat();
    const own = [...new Set([...made.slice(0, 1), ...made.slice(-LAST_TIPS)])];
    // A branch that was deleted may have left its name to another.
    const places = trail && !trail.ofBranch ? [] : [LOCAL, REMOTE];
    const named = places.flatMap((place) => refs.commits.get(place + branch) ?? []);

    const hasLanded = async (target: string): Promise<boolean> => {
      if (await some(own, (tip) => reach.reaches(tip, target))) return true;
      // What was committed on another device, or in a worktree that is gone, is in no reflog here.
      const merged = trail || work.detached ? [] : await reach.mergedAs(branch, commit, target);
      const last = own.at(-1) ?? commit;
      const others = [...named, ...merged].filter((tip) => tip !== last);
      return some(
        others,
        async (tip) =>
          (await reach.isAncestor(last, tip)) &&
          ((await reach.wasMerged(tip, target)) || (await reach.isCopied(tip, target))),
      );
    };
    if ((await some(refs.targets, hasLanded)) || (!trail && (await this.#wasTaken(work, refs))))
      return { standing: 'landed' };

    const { head } = refs;
    const isOnIt = trail
      ? trail.current
      : branch === refs.branch && head !== undefined && (await reach.isAncestor(commit, head));
    const isHere = isOnIt || (head && (await some(own, (tip) => reach.isAncestor(tip, head))));
    const standing = isHere ? 'here' : named.length > 0 ? 'apart' : 'unknown';
    return { standing, tip: trail?.commits.at(-1) };
  }

  /** A fast-forward leaves no commit that names the branch, but the default branch's reflog does. */
  async #wasTaken({ branch, commit, at }: Work, refs: Refs): Promise<boolean> {
    const merges = (await this.#moves(refs, LOCAL + refs.trunk)).filter(
      ({ subject, time }) => time >= at && subject.startsWith(`merge ${branch}: `),
    );
    return some(
      merges,
      async (merge) =>
        merge.commit !== commit &&
        (await this.#reach.isAncestor(commit, merge.commit)) &&
        some(refs.targets, (target) => this.#reach.isAncestor(merge.commit, target)),
    );
  }

  /** `current` is whether this checkout is on the work. */
  async #trail(work: Work, refs: Refs): Promise<(Trail & { ofBranch?: true }) | undefined> {
    const ref = LOCAL + work.branch;
    const own = refs.commits.has(ref) && trailOfBranch(await this.#moves(refs, ref), work);
    if (own) return { ...own, current: refs.branch === work.branch, ofBranch: true };

    const { commonDir, gitDir } = this.tree;
    const linked = join(commonDir, 'worktrees');
    const dirs = existsSync(linked) ? readdirSync(linked).map((name) => join(linked, name)) : [];
    const dir = [commonDir, ...dirs].find((one) => this.#markOf(one) === work.worktree);
    if (!dir) return undefined;
    const head = `${relative(commonDir, dir).replaceAll('\\', '/') || 'main-worktree'}/HEAD`;
    const isBranch = (name: string): boolean => refs.commits.has(LOCAL + name);
    const trail = trailOfHead(await this.#moves(refs, head), work, isBranch);
    return trail && { ...trail, current: trail.current && dir === gitDir };
  }

  #moves({ moves }: Refs, ref: string): Promise<Move[]> {
    if (!moves.has(ref)) moves.set(ref, movesOf(this.tree.git, ref));
    return moves.get(ref)!;
  }

  #markOf(gitDir: string): string {
    return hashOf(relative(this.tree.commonDir, gitDir), 8);
  }
}

async function some<T>(items: T[], holds: (item: T) => Promise<boolean>): Promise<boolean> {
  for (const item of items) if (await holds(item)) return true;
  return false;
}
