/** What has happened to the files of a checkout: in its commits, and since the last one. */
import { fieldsOf, isCommit } from './git';
import { foldersOf, Listing, type Worktree } from './worktree';

/** How far back to look when a commit is not in the history, as after that was rewritten. */
const MAX_COMMITS = 5_000;
/** How long a large checkout's uncommitted changes are taken as they were last seen. */
const FRESH_MS = 3_000;

export interface FileChange {
  path: string;
  /** Git's letter: `A` or `?` for a new file, `D` for a deleted one, `R` for a renamed one. */
  status: string;
  /** For `R`, the path that it had. */
  from?: string;
}

export interface Commit {
  id: string;
  parent?: string;
  time: number;
  changes: FileChange[];
}

/** Changes in their order. */
export class Changes {
  /** Every file that they add or edit. */
  readonly touched = new Set<string>();
  /** Each path that was given up, with where its file is now, or null if that was deleted. */
  readonly fates = new Map<string, string | null>();
  /** The files that are new, and not known as an old one renamed. */
  readonly added: Listing;

  constructor(changes: FileChange[]) {
    const earlier = new Map<string, string[]>();
    for (const { path, status, from = path } of changes) {
      if (status !== 'D') this.touched.add(path);
      if (status !== 'D' && status !== 'R') continue;
      const names = [...(earlier.get(from) ?? []), from];
      earlier.delete(from);
      if (status === 'R') earlier.set(path, names);
      for (const name of names) this.fates.set(name, status === 'R' ? path : null);
    }
    this.added = new Listing(
      changes.flatMap(({ path, status }) => ('A?'.includes(status) ? path : [])),
    );
  }
}

export class History {
  #log: { head: string; known: Set<string>; changes: FileChange[] } | undefined;
  #status: { head?: string; takenAt: number; changes: Promise<FileChange[]> } | undefined;
  #refreshing = false;
  #joined: { parts: FileChange[][]; changes: Changes } | undefined;

  constructor(readonly tree: Worktree) {}

  /** The changes that no commit has yet, new files included. */
  async uncommitted(): Promise<FileChange[]> {
    return this.#lately(await this.tree.head(), undefined);
  }

  async #askStatus(): Promise<FileChange[]> {
    const flags = [
      '--porcelain',
      '-z',
      '--untracked-files=all',
      '--ignore-submodules',
      '--renames',
    ];
    const fields = fieldsOf(await this.tree.git(['status', ...flags])).values();
    const changes: FileChange[] = [];
    for (const field of fields) {
      const [letters, path] = [field.slice(0, 2), field.slice(3)];
      const status = [...'RDA?'].find((letter) => letters.includes(letter)) ?? 'M';
      const from = /[RC]/.test(letters) ? (fields.next().value as string) : undefined;
      changes.push({ path, status, from });
    }
    return changes;
  }

  /**
   * All changes since the oldest of some commits. Asking git for the uncommitted ones is slow in a
   * large checkout, so in a hurry its last answer serves, unless one of `paths` has changed since.
   */
  async since(
    commits: (string | undefined)[],
    paths: string[],
    hurried: boolean,
  ): Promise<Changes> {
    const head = await this.tree.head();
    const parts = await Promise.all([
      this.#committed(head, commits.filter(isCommit)),
      this.#lately(head, hurried ? paths : undefined),
    ]);
    if (!this.#joined?.parts.every((part, place) => part === parts[place]))
      this.#joined = { parts, changes: new Changes(parts.flat()) };
    return this.#joined.changes;
  }

  /** The commits that removed or renamed a file since a time, oldest first. */
  async removals(since = 0): Promise<Commit[]> {
    const after = since > 0 ? [`--max-age=${Math.floor(since / 1000)}`] : [];
    const beyond = await this.tree.git(['rev-list', '-1', `--skip=${MAX_COMMITS}`, 'HEAD', '--']);
    const range = ['HEAD', ...fieldsOf(beyond, '\n').map((commit) => `^${commit}`)];
    return this.#read(['--no-renames', '--diff-filter=D', ...after, ...range]);
  }

  async #committed(head: string | undefined, commits: string[]): Promise<FileChange[]> {
    const held = this.#log?.head === head ? this.#log : undefined;
    const known = new Set([head!, ...(held?.known ?? [])]);
    const wanted = [...new Set(commits)].filter((commit) => !known.has(commit));
    if (!head || wanted.length === 0) return held?.changes ?? NONE;

    const { git } = this.tree;
    const oldest = held ? [[...held.known].at(-1)!] : [];
    const base = (
      await git(['merge-base', '--octopus', head, ...oldest, ...wanted.slice(0, 500)])
    )?.trim();
    const range = base && wanted.length <= 500 ? [head, `^${base}`] : [head];
    const log = await this.#read(['-M', ...range]);
    const ids = [...known, ...wanted, ...log.map(({ id }) => id)];
    // The last one is the oldest. A log without a base goes as far back as any will.
    const last = range.length > 1 ? base! : (log[0]?.id ?? head);
    const changes = log.flatMap((commit) => commit.changes);
    this.#log = { head, known: new Set([...ids.filter((id) => id !== last), last]), changes };
    return changes;
  }

  #lately(head: string | undefined, paths: string[] | undefined): Promise<FileChange[]> {
    const held = this.#status;
    const take = (): NonNullable<typeof held> => ({
      head,
      takenAt: Date.now(),
      changes: this.#askStatus(),
    });
    if (
      !held ||
      held.head !== head ||
      !paths?.every((path) => this.#changedAt(path) < held.takenAt)
    ) {
      const status = (this.#status = take());
      status.changes.catch(() => (this.#status = undefined));
      return status.changes;
    }
    if (Date.now() - held.takenAt > FRESH_MS && !this.#refreshing) {
      this.#refreshing = true;
      const next = take();
      void next.changes
        .then(() => this.#status === held && (this.#status = next))
        .catch(() => undefined)
        .finally(() => (this.#refreshing = false));
    }
    return held.changes;
  }

  /** When the file was last written, or else the nearest folder that is left of its path. */
  #changedAt(path: string): number {
    const places = [path, ...foldersOf(path).reverse(), '.'];
    const stats = this.tree.stat(places.find((place) => this.tree.stat(place)) ?? '.');
    // The clock of files runs up to a tick behind.
    return (stats?.ctimeMs ?? Infinity) + 20;
  }

  async #read(selection: string[]): Promise<Commit[]> {
    const flags = [
      '-z',
      '--name-status',
      '--format=%x01%H %ct %P',
      '--topo-order',
      '--no-relative',
    ];
    const output = await this.tree.git(['log', ...flags, `-${MAX_COMMITS}`, ...selection, '--']);
    return fieldsOf(output, '\x01').reverse().map(toCommit);
  }
}

const NONE: FileChange[] = [];

function toCommit(record: string): Commit {
  const [header = '', ...rest] = fieldsOf(record);
  const [id, time, parent] = header.trim().split(' ');
  const changes: FileChange[] = [];
  for (let place = 0; place < rest.length;) {
    const status = rest[place++]!.trim()[0]!;
    const from = status === 'R' ? rest[place++] : undefined;
    changes.push({ status, from, path: rest[place++] ?? '' });
  }
  return { id: id!, parent, time: 1000 * Number(time), changes };
}
