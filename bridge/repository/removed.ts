/** The files that a checkout has lost or renamed, for names that were written while it had them. */
import type { Anchor } from '../../src/lib/shared/repository';
import type { Commit, FileChange, History } from './changes';
import { placesOf } from './places';
import { foldersOf, Listing, type Tracked, type Worktree } from './worktree';

export class Removed {
  /** By path, when it went and the last commit that had it. A folder goes with its last file. */
  readonly #last = new Map<string, { time: number; commit?: string; by?: string }>();
  readonly #files: Listing;

  private constructor(
    private readonly tree: Worktree,
    private readonly tracked: Tracked,
    commits: (Omit<Commit, 'id'> & { id?: string })[],
  ) {
    for (const { id, changes, time, parent } of commits) {
      for (const { path } of changes)
        for (const place of [path, ...foldersOf(path).map((folder) => `${folder}/`)])
          this.#last.set(place, { time, commit: parent, by: id });
    }
    this.#files = new Listing([...this.#last.keys()].filter((path) => !path.endsWith('/')));
  }

  /** By commits since a time. */
  static async since(history: History, time: number): Promise<Removed> {
    return new Removed(history.tree, await history.tree.tracked(), await history.removals(time));
  }

  /** By any commit, or by none yet. */
  static async ever(history: History, uncommitted: FileChange[]): Promise<Removed> {
    const { tree } = history;
    const changes = uncommitted.flatMap(({ path, status, from = path }) =>
      'DR'.includes(status) ? [{ path: from, status }] : [],
    );
    const lately = { changes, time: Infinity, parent: await tree.head() };
    return new Removed(tree, await tree.tracked(), [...(await history.removals()), lately]);
  }

  /** Anchors for the names of what was still there at `time`. They are read from the folder `from`, and were `writtenBy` a commit. */
  named(paths: string[][], time: number, from?: string, writtenBy?: string): Anchor[] {
    return paths.flatMap((readings) =>
      readings
        .flatMap((name) => {
          const path = this.#find(name, from);
          const last = path === undefined ? undefined : this.#last.get(path);
          // Git counts whole seconds.
          return last && last.time + 1000 > time && !(writtenBy && last.by === writtenBy)
            ? [{ name, path: path!, commit: last.commit }]
            : [];
        })
        .slice(0, 1),
    );
  }

  #find(name: string, from?: string): string | undefined {
    const { tree } = this;
    // It may as well mean what is left, as `package.json` does, or `cmd/` in the drawing of a tree.
    const isLeft =
      name.endsWith('/') && !name.slice(0, -1).includes('/')
        ? this.tracked.folders.endingIn(name.slice(0, -1))
        : this.tracked.endingIn(name);
    if (isLeft.some((path) => tree.stat(path))) return undefined;
    const places = placesOf(tree, name, from);
    const folders = name.includes('/') ? places.map((place) => `${place}/`) : [];
    const ending = this.#files.endingIn(name);
    const exact = [...places, ...folders].find((place) => this.#last.has(place));
    return exact ?? (ending.length === 1 ? ending[0] : undefined);
  }
}
