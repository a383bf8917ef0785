/** The files of one checkout. Nothing that git ignores, or that lies outside, is ever read. */
import { lstatSync, readFileSync, realpathSync, type Stats } from 'node:fs';
import { join, posix, resolve } from 'node:path';
import { fieldsOf, gitIn, isCommit, Kept, stampOf, type Git } from './git';
import { Source } from './source';

const MAX_FILE_BYTES = 1024 * 1024;
const KEPT_SOURCE_BYTES = 16 * 1024 * 1024;
/** A file that was written more lately can be written again within the same tick of its clock. */
const SETTLED_MS = 50;

export class Listing {
  readonly paths: Set<string>;
  #byName: Map<string, string[]> | undefined;

  constructor(paths: Iterable<string>) {
    this.paths = new Set(paths);
  }

  /** The files whose path is this one, or ends in it. */
  endingIn(tail: string): string[] {
    if (!this.#byName) {
      this.#byName = new Map();
      for (const path of this.paths) {
        const name = posix.basename(path).normalize('NFC');
        if (!this.#byName.get(name)?.push(path)) this.#byName.set(name, [path]);
      }
    }
    const wanted = `/${tail.normalize('NFC')}`;
    const named = this.#byName.get(posix.basename(wanted)) ?? [];
    return named.filter((path) => `/${path.normalize('NFC')}`.endsWith(wanted));
  }
}

/** The files that git tracks. A submodule is one of them. */
export class Tracked extends Listing {
  /** Those that a sparse checkout leaves out. */
  readonly sparse: Set<string>;
  #folders: Listing | undefined;

  constructor(entries: string[]) {
    super(entries.map((entry) => entry.slice(2)));
    this.sparse = new Set(entries.flatMap((entry) => (entry[0] === 'S' ? entry.slice(2) : [])));
  }

  get folders(): Listing {
    return (this.#folders ??= new Listing(
      [...new Set([...this.paths].map((file) => posix.dirname(file)))].flatMap((folder) =>
        foldersOf(`${folder}/.`),
      ),
    ));
  }

  /** Whether it lies in a submodule or behind a link, of which this repository knows nothing. */
  isBeyond(path: string): boolean {
    return !this.paths.has(path) && foldersOf(path).some((folder) => this.paths.has(folder));
  }
}

/** `a` and `a/b`, for `a/b/c`. */
export function foldersOf(path: string): string[] {
  const parts = path.split('/');
  return parts.slice(1).map((_, count) => parts.slice(0, count + 1).join('/'));
}

/** Anchors also come from imports, so any path is checked before it is used. */
export function isInside(path: string): boolean {
  return path
    .split(/[/\\]/)
    .every((part) => !['', '.', '..', '.git'].includes(part.toLowerCase()) && !part.includes('\0'));
}

export class Worktree {
  readonly git: Git;
  readonly #tracked = new Kept<Tracked>();
  readonly #head = new Kept<string | undefined>();
  readonly #ignored = new Map<string, { stamp: string; ignored: boolean }>();
  readonly #sources = new Map<string, { stamp: string; source: Source | undefined }>();
  #sourceBytes = 0;

  private constructor(
    readonly root: string,
    /** Where the caller works, from the root, with a slash at its end. */
    readonly prefix: string,
    readonly gitDir: string,
    /** The folder of git's that all worktrees share. */
    readonly commonDir: string,
  ) {
    this.git = gitIn(root);
  }

  /** Undefined outside a repository, and in a bare one. */
  static async at(folder: string): Promise<Worktree | undefined> {
    const asked = ['--show-toplevel', '--show-prefix', '--git-dir', '--git-common-dir'];
    const [root, prefix, ...dirs] =
      (await gitIn(folder)(['rev-parse', ...asked]))?.split('\n') ?? [];
    if (!root) return undefined;
    const [own, common] = dirs.map((dir) => resolve(realpathSync.native(folder), dir));
    return new Worktree(realpathSync.native(root), prefix!, own!, common!);
  }

  tracked(): Promise<Tracked> {
    return this.#tracked.at(stampOf(join(this.gitDir, 'index')), async () => {
      const output = await this.git(['ls-files', '-z', '-t']);
      if (output === undefined) throw new Error(`git cannot list the files of ${this.root}.`);
      return new Tracked(fieldsOf(output));
    });
  }

  /** Changes when one of these refs does, wherever git keeps it. */
  stampOfRefs(...refs: string[]): string {
    const shared = [...refs, 'packed-refs', 'reftable/tables.list'];
    const own = ['HEAD', 'reftable/tables.list'];
    return stampOf(
      ...shared.map((path) => join(this.commonDir, path)),
      ...own.map((path) => join(this.gitDir, path)),
    );
  }

  /** Undefined before the first commit. */
  head(): Promise<string | undefined> {
    const ref = /^ref: (.*)/.exec(readFileSync(join(this.gitDir, 'HEAD'), 'utf8'))?.[1];
    return this.#head.at(this.stampOfRefs(ref ?? 'HEAD'), async () => {
      const commit = (await this.git(['rev-parse', '--verify', '-q', 'HEAD']))?.trim();
      return isCommit(commit) ? commit : undefined;
    });
  }

  stat(path: string): Stats | undefined {
    try {
      return lstatSync(join(this.root, path), { throwIfNoEntry: false });
    } catch {
      // A name that is too long, or that goes on after a file.
      return undefined;
    }
  }

  /** Of some paths, those that are there and that git tracks or would. */
  async visible(paths: Iterable<string>): Promise<Set<string>> {
    const tracked = await this.tracked();
    const there = [...new Set(paths)].filter(
      (path) => isInside(path) && !tracked.isBeyond(path) && this.stat(path),
    );
    const stampFor = (path: string): string =>
      stampOf(
        join(this.commonDir, 'info/exclude'),
        ...['', ...foldersOf(path)].map((folder) => join(this.root, folder, '.gitignore')),
      );
    const isOwn = (path: string): boolean =>
      tracked.paths.has(path) || tracked.folders.paths.has(path);
    const unasked = there.filter(
      (path) => !isOwn(path) && this.#ignored.get(path)?.stamp !== stampFor(path),
    );
    if (unasked.length > 0) {
      const asked = unasked.filter((path) => this.#isReal(posix.dirname(path)));
      const ignored = await this.ignored(asked);
      for (const path of asked)
        this.#ignored.set(path, { stamp: stampFor(path), ignored: ignored.has(path) });
    }
    return new Set(
      there.filter((path) => isOwn(path) || this.#ignored.get(path)?.ignored === false),
    );
  }

  /** Those of some paths that git would ignore. If it cannot say, all are. */
  async ignored(paths: string[]): Promise<Set<string>> {
    if (paths.length === 0) return new Set();
    // `./` keeps a name from being read as a pattern. Git exits with 1 if none is ignored.
    const input = paths.map((path) => `./${path}\0`).join('');
    const flags = ['--no-index', '--stdin', '-z'];
    const output = await this.git(['check-ignore', ...flags], input, [1]);
    return new Set(output === undefined ? paths : fieldsOf(output).map((path) => path.slice(2)));
  }

  /** The text of a `visible` file. Undefined for a link, and for a binary or huge file. */
  read(path: string): Source | undefined {
    const stats = this.stat(path);
    if (!stats?.isFile() || stats.size > MAX_FILE_BYTES) return undefined;
    const stamp = `${stats.ino} ${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}`;
    const held = this.#sources.get(path);
    if (held?.stamp === stamp) return held.source;

    const source = this.#load(path);
    if ((this.#sourceBytes += stats.size + 1_000) > KEPT_SOURCE_BYTES) {
      this.#sources.clear();
      this.#sourceBytes = 0;
    }
    if (Date.now() - stats.ctimeMs > SETTLED_MS) this.#sources.set(path, { stamp, source });
    return source;
  }

  #load(path: string): Source | undefined {
    try {
      if (!this.#isReal(path)) return undefined;
      const bytes = readFileSync(join(this.root, path));
      return bytes.includes(0) ? undefined : new Source(new TextDecoder().decode(bytes));
    } catch {
      // It went just now, or may not be read.
      return undefined;
    }
  }

  /** Whether no link lies on the way to it. */
  #isReal(path: string): boolean {
    const whole = join(this.root, path);
    const same = (name: string): string => name.normalize('NFC').toLowerCase();
    return same(realpathSync.native(whole)) === same(resolve(whole));
  }
}
