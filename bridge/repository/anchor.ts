/** Makes anchors of the names in notes. A name that could mean several things gets none. */
import type { Anchor, Anchored, Names, Unanchored } from '../../src/lib/shared/repository';
import type { History } from './changes';
import { holdsCode, isAside, RANK, type Definition } from './definitions';
import { placesOf } from './places';
import { Removed } from './removed';
import {
  findDefiners,
  isOwnedBy,
  isType,
  meant,
  partsOf,
  traitsOf,
  type Definers,
} from './symbols';
import { Listing, type Tracked, type Worktree } from './worktree';

/** A name that more files define is a common one, and no note means one of them. */
const MAX_DEFINERS = 40;
/** As in `max_size` and `maxSize`. No prose is written so. */
const COMPOUND = /\w_|_\w|[a-z\d][A-Z]|[A-Z]{3}[a-z]{2}/;

type Test = (definition: Definition, path: string) => boolean;
type Found = Omit<Anchored, 'marks'>;

/** In a hurry, what needs a search of the whole checkout is left pending. */
export async function anchorAll(
  tree: Worktree,
  history: History,
  notes: Unanchored[],
  hurried: boolean,
): Promise<Found[]> {
  const [tracked, commit] = await Promise.all([tree.tracked(), tree.head()]);
  const readings = notes.flatMap(({ names }) => names.paths.flat());
  const visible = await tree.visible(readings.flatMap((name) => placesOf(tree, name)));

  const found = notes.map(({ names }) => {
    const draft = new Draft(tree, names);
    draft.takePaths((name) => exactly(tree, visible, name) ?? byEnding(tree, name, [tracked]));
    draft.takeSymbolsOfItsFiles();
    return draft;
  });
  const open = found.filter((draft) => draft.pending);
  if (!hurried && open.length > 0) await search(tree, history, tracked, open);

  const old = notes.flatMap(({ writtenAt }, place) =>
    writtenAt !== undefined && found[place]!.paths.length > 0 ? [{ writtenAt, place }] : [],
  );
  if (!hurried && old.length > 0) {
    const removed = await Removed.since(history, Math.min(...old.map((note) => note.writtenAt)));
    for (const { writtenAt, place } of old)
      found[place]!.anchors.push(...removed.named(found[place]!.paths, writtenAt));
  }
  return found.map(({ anchors, pending }) => ({
    anchors: anchors.map((anchor) => ({ commit, ...anchor })),
    ...(hurried && pending && { pending }),
  }));
}

async function search(
  tree: Worktree,
  history: History,
  tracked: Tracked,
  drafts: Draft[],
): Promise<void> {
  const changes = await history.uncommitted();
  const untracked = new Listing(
    changes.flatMap(({ path, status }) => (status === '?' ? path : [])),
  );
  for (const draft of drafts) {
    draft.takePaths((name) => byEnding(tree, name, [tracked, untracked]));
    draft.takeSymbolsOfItsFiles();
  }
  const wanted = drafts.flatMap(({ symbols }) => symbols.flatMap(searchedFor));
  const definers = await findDefiners(tree, wanted, untracked.paths);
  for (const draft of drafts) draft.takeSymbols(definers);
}

/** A plain member, as in `Cart.total`, is found through its owner. */
function searchedFor(symbol: string): string[] {
  const { name, owner } = partsOf(symbol);
  if (!owner) return [name];
  return /^[a-z\d]+$/.test(name) ? [owner] : [owner, name];
}

/** One note's anchors so far, and the names that are left. */
class Draft {
  readonly anchors: Anchor[] = [];
  paths: string[][];
  symbols: string[];
  #words: string[];

  constructor(
    private readonly tree: Worktree,
    names: Names,
  ) {
    ({ paths: this.paths, symbols: this.symbols, words: this.#words } = names);
  }

  get pending(): Names | undefined {
    const { paths, symbols } = this;
    return paths.length + symbols.length > 0 ? { paths, symbols, words: this.#words } : undefined;
  }

  takePaths(find: (name: string) => string | undefined): void {
    this.paths = this.paths.filter((readings) => {
      for (const name of readings) {
        const path = find(name);
        if (path === undefined) continue;
        if (!this.anchors.some((anchor) => anchor.path === path && !anchor.symbol))
          this.anchors.push({ name, path, sketch: this.tree.read(path)?.sketch || undefined });
        const isOther = (symbol: string): boolean => !name.endsWith(symbol);
        [this.symbols, this.#words] = [this.symbols.filter(isOther), this.#words.filter(isOther)];
        return false;
      }
      return true;
    });
  }

  takeSymbolsOfItsFiles(): void {
    const files = this.anchors.flatMap(({ path, symbol }) =>
      !symbol && holdsCode(path) ? path : [],
    );
    this.symbols = this.symbols.filter((symbol) => !this.#take(symbol, files));
    this.#words = this.#words.filter((word) => {
      const { owner } = partsOf(word);
      if (!owner) return !this.#take(word, files, ({ rank }) => rank >= RANK.member);
      return !this.#take(word, this.#defining(owner, files));
    });
  }

  takeSymbols(definers: Definers): void {
    const filesOf = (name: string): string[] => {
      const files = [...(definers.get(name) ?? [])];
      return files.length > MAX_DEFINERS ? [] : files;
    };
    this.symbols = this.symbols.filter((symbol) => {
      const { name, owner } = partsOf(symbol);
      const isMeant: Test = (definition, path) => this.#isMeant(symbol, definition, path);
      if (!owner) return !this.#take(symbol, filesOf(name), isMeant);
      const inModule = filesOf(name).filter(
        (path) => !isAside(path) && path.split(/[/.]/).includes(owner),
      );
      return !(
        this.#take(symbol, this.#defining(owner, filesOf(owner)), (definition, path) =>
          isOwnedBy(this.tree.read(path)!, definition, owner),
        ) ||
        this.#take(symbol, inModule, ({ rank }) => rank > RANK.field) ||
        this.#take(symbol, filesOf(name), isMeant)
      );
    });
  }

  /** Whether a note that names no file can mean this definition. Most names are not the repository's own. */
  #isMeant(symbol: string, definition: Definition, path: string): boolean {
    const { name, owner } = partsOf(symbol);
    const { rank, assigns } = definition;
    if (isType(owner))
      return (
        rank > RANK.field && !isAside(path) && isOwnedBy(this.tree.read(path)!, definition, owner!)
      );
    if (COMPOUND.test(name)) return isAside(path) ? rank === RANK.top && !owner : rank > RANK.field;
    if (owner || isAside(path)) return false;
    // `JSON` and `OAuth` are mostly words, and a plain one in backticks is as often a command or a value.
    if (/^[A-Z]{2}/.test(name)) return rank === RANK.top && assigns === true;
    return rank >= (/^[a-z]/.test(name) ? RANK.top : RANK.member);
  }

  #defining(name: string, files: string[]): string[] {
    return files.filter((path) => this.tree.read(path)?.definitionsOf(name).length);
  }

  /** Anchors a symbol in the one file that defines it most plainly. A test counts for less. */
  #take(symbol: string, files: string[], fits: Test = () => true): boolean {
    const [best, second] = files
      .flatMap((path) => {
        const source = this.tree.read(path);
        const [definition] = source ? meant(source, symbol) : [];
        if (!definition || !fits(definition, path)) return [];
        return [{ path, source: source!, rank: definition.rank - (isAside(path) ? 1.5 : 0) }];
      })
      .sort((a, b) => b.rank - a.rank);
    if (!best || best.rank === second?.rank) return false;
    this.anchors.push({ name: symbol, path: best.path, symbol, ...traitsOf(best.source, symbol) });
    return true;
  }
}

function exactly(tree: Worktree, visible: Set<string>, name: string): string | undefined {
  const path = placesOf(tree, name).find((place) => visible.has(place));
  if (path === undefined || !tree.stat(path)?.isDirectory()) return path;
  // Without a slash, a folder's name is just a word.
  return /[/\\]/.test(name) ? `${path}/` : undefined;
}

/** The one file whose path ends in the name. */
function byEnding(tree: Worktree, name: string, listings: Listing[]): string | undefined {
  const [only, second] = listings.flatMap((listing) =>
    listing.endingIn(name.replaceAll('\\', '/')),
  );
  return only && !second && tree.stat(only)?.isDirectory() === false ? only : undefined;
}
