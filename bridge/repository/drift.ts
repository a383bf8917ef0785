/** Compares anchors with the checkout as it is now. What cannot be told is no drift. */
import { posix } from 'node:path';
import type { Anchor, Drifted } from '../../src/lib/shared/repository';
import type { Changes, History } from './changes';
import { RANK } from './definitions';
import type { Source } from './source';
import { findDefiners, hashesIn, hashOfBody, hashOfLines, meant, partsOf } from './symbols';
import { readDefiners, traitsOf, type Definers } from './symbols';
import { isInside, type Tracked, type Worktree } from './worktree';

/** So much of a sketch makes a new file the old one, as half of its lines do for git. */
const LEAST_RESEMBLANCE = 0.6;
/** Up to so many changed files are read for where a symbol went, and the last new ones for a file. */
const MAX_READ = 2_000;
const MAX_ADDED = 200;
const MAX_CODE_LINES = 400;

/** Null for an anchor that holds. `lost` is one that is not where it was. */
type Verdict = Drifted | null | 'lost';

const knownDefiners = new WeakMap<Changes, { all?: Promise<Definers>; some: Definers }>();

/** For each group of anchors, those that no longer fit. */
export async function driftOf(
  tree: Worktree,
  history: History,
  groups: Anchor[][],
  hurried: boolean,
): Promise<Drifted[][]> {
  const anchors = groups.flat();
  const tracked = await tree.tracked();
  const readable = await tree.visible(anchors.flatMap(({ path, symbol }) => (symbol ? path : [])));
  // A note's anchors follow one another, and are mostly of one file.
  let last: { path: string; held: ReturnType<typeof heldAt> } | undefined;
  const verdicts = anchors.map((anchor): Verdict => {
    const { path, symbol } = anchor;
    if (last?.path !== path) last = { path, held: heldAt(tree, tracked, readable, path) };
    const { held } = last;
    if (held === 'lost') return held;
    return held && symbol ? inFile(anchor, path, held) : null;
  });
  const lost = anchors.filter((_, place) => verdicts[place] === 'lost');
  const search = lost.length > 0 ? await searchFor(tree, history, lost, hurried) : undefined;
  const commit = await tree.head();
  let place = 0;
  return groups.map((group) =>
    group.flatMap((anchor) => {
      const verdict = verdicts[place++];
      const drifted = verdict === 'lost' ? search!.find(anchor) : verdict;
      if (!drifted) return [];
      return drifted.current ? { ...drifted, current: { ...drifted.current, commit } } : drifted;
    }),
  );
}

async function searchFor(
  tree: Worktree,
  history: History,
  lost: Anchor[],
  hurried: boolean,
): Promise<Search> {
  const changes = await history.since(
    lost.map(({ commit }) => commit),
    lost.map(({ path }) => path.replace(/\/$/, '')),
    hurried,
  );
  const names = lost.flatMap(({ symbol }) => (symbol ? partsOf(symbol).name : []));
  return new Search(tree, changes, await definersAmong(tree, changes, names));
}

/** The text at an anchor's path. Undefined where it may not be read, or nothing can be told. */
function heldAt(
  tree: Worktree,
  tracked: Tracked,
  readable: Set<string>,
  anchored: string,
): Source | 'lost' | undefined {
  if (readable.has(anchored)) return tree.read(anchored);
  const path = anchored.replace(/\/$/, '');
  if (!isInside(path) || tracked.isBeyond(path) || tree.stat(path)) return undefined;
  const leftOut =
    path === anchored
      ? tracked.sparse.has(path)
      : [...tracked.sparse].some((file) => file.startsWith(anchored));
  return leftOut ? undefined : 'lost';
}

/** How a symbol stands in a file, which need not be the one that it was in. */
function inFile(anchor: Anchor, path: string, source: Source): Verdict {
  const { name, symbol, hash, lines = '' } = anchor;
  const all = source.definitionsOf(partsOf(symbol!).name);
  const [before, now] = [hashesIn(hash), all.map((one) => hashOfBody(source.bodyOf(one)))];
  const holds = all.length > 0 && before.every((one) => now.includes(one));
  if (holds && path === anchor.path) return null;
  const own = meant(source, symbol!).map((one) => source.bodyOf(one));
  if (own.length === 0) return 'lost';

  const current = { name, path, symbol, ...traitsOf(source, symbol!) };
  if (holds) return { name, state: 'moved', current };
  const body = (own.find((one) => !before.includes(hashOfBody(one))) ?? own[0]!).slice(
    0,
    MAX_CODE_LINES,
  );
  const from = [...hashOfLines(body)].findIndex((line, place) => line !== lines[place]);
  return { name, state: 'changed', current, code: { lines: body, from: Math.max(0, from) } };
}

/** A symbol can only have gone to a file that has changed. */
async function definersAmong(tree: Worktree, changes: Changes, names: string[]): Promise<Definers> {
  if (!knownDefiners.has(changes)) knownDefiners.set(changes, { some: new Map() });
  const known = knownDefiners.get(changes)!;
  if (names.length === 0) return known.some;
  if (changes.touched.size <= MAX_READ)
    return (known.all ??= tree.visible(changes.touched).then((paths) => readDefiners(tree, paths)));

  const unknown = names.filter((name) => !known.some.has(name));
  if (unknown.length === 0) return known.some;
  const { paths } = await tree.tracked();
  const untracked = await tree.visible([...changes.added.paths].filter((path) => !paths.has(path)));
  const found = await findDefiners(tree, unknown, untracked);
  for (const name of unknown) {
    const files = [...(found.get(name) ?? [])].filter((path) => changes.touched.has(path));
    known.some.set(name, new Set(files));
  }
  return known.some;
}

/** Looks for what is no longer where it was. */
class Search {
  #added: [string, Source | undefined][] | undefined;

  constructor(
    private readonly tree: Worktree,
    private readonly changes: Changes,
    private readonly definers: Definers,
  ) {}

  find(anchor: Anchor): Drifted | null {
    const { name, path, symbol } = anchor;
    if (symbol) return this.#symbol(anchor, partsOf(symbol).name);
    const now = path.endsWith('/') ? this.#folder(path) : this.#file(anchor);
    if (now === undefined) return { name, state: 'gone' };
    return { name, state: 'moved', current: { name, path: now, sketch: anchor.sketch } };
  }

  #symbol(anchor: Anchor, name: string): Drifted | null {
    const { tree } = this;
    const candidates = [...(this.definers.get(name) ?? [])].flatMap((path) => {
      const source = tree.read(path);
      const verdict = source ? inFile(anchor, path, source) : 'lost';
      if (verdict === 'lost' || !verdict) return [];
      return [{ path, verdict, rank: meant(source!, anchor.symbol!)[0]!.rank }];
    });
    const plain = candidates.filter(({ rank }) => rank > RANK.attribute);
    const found =
      candidates.find(({ path }) => path === this.changes.fates.get(anchor.path)) ??
      candidates.find(({ verdict }) => anchor.hash && verdict.state === 'moved') ??
      (plain.length === 1 ? plain[0] : undefined);
    if (found) return found.verdict;
    return { name: anchor.name, state: 'gone' };
  }

  #file({ path, sketch }: Anchor): string | undefined {
    const { tree, changes } = this;
    const renamed = changes.fates.get(path);
    if (renamed && tree.stat(renamed)) return renamed;

    // Git sees no rename that is not staged, that takes two commits, or that changes much.
    const namesakes = changes.added.endingIn(posix.basename(path)).filter((one) => tree.stat(one));
    if (!sketch) return namesakes.length === 1 ? namesakes[0] : undefined;
    const withText = (other: string): [string, Source | undefined] => [other, tree.read(other)];
    this.#added ??= [...changes.added.paths].slice(-MAX_ADDED).map(withText);
    return [...namesakes.map(withText), ...this.#added]
      .map(([other, source]) => ({ other, share: source?.resembles(sketch) ?? 0 }))
      .filter(({ share }) => share >= LEAST_RESEMBLANCE)
      .sort((a, b) => b.share - a.share)[0]?.other;
  }

  /** Where most of a folder's files went, with the same paths below it. */
  #folder(folder: string): string | undefined {
    const votes = new Map<string, number>();
    const files = [...this.changes.fates.keys()].filter((path) => path.startsWith(folder));
    for (const path of files) {
      const [now, tail] = [this.#file({ name: path, path }), path.slice(folder.length)];
      const target = now?.endsWith(`/${tail}`) ? now.slice(0, -tail.length) : undefined;
      if (target) votes.set(target, (votes.get(target) ?? 0) + 1);
    }
    const [best] = [...votes].sort((a, b) => b[1] - a[1]);
    return best && 2 * best[1] >= files.length ? best[0] : undefined;
  }
}
