/** Answers the engine's questions about the checkout in which a caller works. */
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Identities } from '../../src/lib/shared/checkout';
import type {
  Anchored,
  Drifted,
  Repository,
  Unanchored,
  Progress,
  Work,
} from '../../src/lib/shared/repository';
import { checkoutAt } from '../project';
import { anchorAll } from './anchor';
import { Branches } from './branches';
import { History } from './changes';
import { hashOf } from './hashes';
import { driftOf } from './drift';
import { fieldsOf, isCommit } from './git';
import { missingIn } from './lines';
import { Worktree } from './worktree';

/** Git searches so many files in the time that a call can spare. */
const QUICK_FILES = 2_000;

/** A call waits so long to learn what became of branches. The next one goes on from there. */
const BRANCHES_MS = 500;

interface Opened {
  tree: Worktree;
  history: History;
  branches: Branches;
  marks: string[];
}

/** What a process keeps of its checkout between calls. */
export class Inspector {
  /** Set when a hurried call has left names pending. */
  behind = false;

  #opened: Promise<Opened | undefined> | undefined;
  /** Whether the repository has a commit, for notes that were anchored under other marks. */
  readonly #holds = new Map<string, boolean>();

  /** `place` spares asking git again for what tells this repository from others. */
  constructor(
    private readonly home: string,
    private readonly folder: string,
    private readonly place?: string | Identities,
  ) {}

  /**
   * Undefined outside a repository, without running git. A `hurried` one searches no large checkout
   * during a call.
   */
  repository(pace: 'hurried' | 'thorough'): Repository | undefined {
    if (!isUnderGit(this.folder)) return undefined;
    const hurried = async ({ tree }: Opened): Promise<boolean> =>
      pace === 'hurried' && (await tree.tracked()).paths.size > QUICK_FILES;
    return {
      anchor: (notes) => this.#with(async (at) => this.#anchor(at, notes, await hurried(at))),
      drift: (notes) => this.#with(async (at) => this.#drift(at, notes, await hurried(at))),
      survey: () =>
        this.#with(async ({ tree: { root } }) => {
          // Only a check needs this, and a hook should not load a Markdown parser.
          const { ruleFilesIn } = await import('../transfer/rule-files');
          return { folder: root, ruleFiles: await ruleFilesIn(root) };
        }),
      missing: (lines) => this.#with(({ tree, history }) => missingIn(tree, history, lines)),
      branches: ({ works, wantsOwn }) =>
        this.#with(async (at) => ({
          own: wantsOwn ? await at.branches.here() : undefined,
          progress: await this.#progress(at, works, pace === 'hurried' ? BRANCHES_MS : Infinity),
        })),
    };
  }

  async #progress(at: Opened, works: Work[], ms: number): Promise<Progress[]> {
    if (works.length === 0) return [];
    const own = [...(await this.#own(at, works, ({ commit }) => commit))];
    const found = await at.branches.progressOf(own, Date.now() + ms);
    return works.map((work) => found[own.indexOf(work)] ?? { standing: 'unknown' });
  }

  async #anchor(at: Opened, notes: Unanchored[], hurried: boolean): Promise<Anchored[]> {
    const found = await anchorAll(at.tree, at.history, notes, hurried);
    this.behind ||= found.some(({ pending }) => pending);
    return found.map((anchored) => ({ marks: at.marks, ...anchored }));
  }

  async #drift(at: Opened, notes: Anchored[], hurried: boolean): Promise<Drifted[][]> {
    this.behind ||= notes.some(({ pending }) => pending);
    const own = await this.#own(at, notes, ({ anchors }) => anchors[0]?.commit);
    const anchors = notes.map((note) => (own.has(note) ? note.anchors : []));
    return driftOf(at.tree, at.history, anchors, hurried);
  }

  /** Those that are about this repository, and not about another one of the same project. */
  async #own<T extends { marks: string[] }>(
    { tree, marks }: Opened,
    all: T[],
    commitOf: (one: T) => string | undefined,
  ): Promise<Set<T>> {
    const isMarked = (one: T): boolean => one.marks.some((mark) => marks.includes(mark));
    const commits = new Set(all.filter((one) => !isMarked(one)).map(commitOf));
    const unasked = [...commits].filter(isCommit).filter((commit) => !this.#holds.has(commit));
    if (unasked.length > 0) {
      const answers = await tree.git(['cat-file', '--batch-check'], `${unasked.join('\n')}\n`);
      for (const [commit, type] of fieldsOf(answers, '\n').map((line) => line.split(' ')))
        this.#holds.set(commit!, type === 'commit');
    }
    return new Set(all.filter((one) => isMarked(one) || this.#holds.get(commitOf(one) ?? '')));
  }

  /** Null where git is missing, or takes the folder for no checkout. */
  async #with<T>(look: (at: Opened) => Promise<T>): Promise<T | null> {
    const opened = await (this.#opened ??= this.#open());
    if (opened && existsSync(opened.tree.gitDir)) return look(opened);
    this.#opened = undefined;
    return null;
  }

  async #open(): Promise<Opened | undefined> {
    try {
      const tree = await Worktree.at(this.folder);
      if (!tree) return undefined;
      const known = typeof this.place === 'object' && this.place.gitInode && this.place;
      const { folder, gitInode, remote } = known || checkoutAt(this.home, this.folder);
      const marks = [folder, gitInode, remote].flatMap((mark) => (mark ? hashOf(mark, 8) : []));
      return { tree, history: new History(tree), branches: new Branches(tree, marks), marks };
    } catch {
      return undefined;
    }
  }
}

function isUnderGit(folder: string): boolean {
  if (existsSync(join(folder, '.git'))) return true;
  return dirname(folder) !== folder && isUnderGit(dirname(folder));
}
