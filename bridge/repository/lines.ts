/** What the lines of a rule file name that the checkout once had. Its history tells, so no import is needed. */
import { posix } from 'node:path';
import type { Anchor, Drifted, NamedLine } from '../../src/lib/shared/repository';
import { anchorAll } from './anchor';
import type { FileChange, History } from './changes';
import { definedBy, holdsCode, isAside, RANK } from './definitions';
import { driftOf } from './drift';
import { fieldsOf, isCommit } from './git';
import { placesOf } from './places';
import { Removed } from './removed';
import { Source } from './source';
import { grep, partsOf } from './symbols';
import type { Worktree } from './worktree';

/** Each costs a search of the files that have changed since. */
const MAX_COMMITS = 100;
/** So many hashes fit on any system's command line. */
const MAX_ARGUMENTS = 400;
const NO_SEARCH = true;
/** As likely a word, which stays right whatever the code does. */
const ACRONYM = /^[A-Z\d]+s?$/;

/** When a line was written, and the commits whose code it can have meant. */
type Age = { time: number; commits: string[]; commit?: string };

export async function missingIn(
  tree: Worktree,
  history: History,
  lines: NamedLine[],
): Promise<Drifted[][]> {
  const anchored = await anchorAll(tree, history, lines, NO_SEARCH);
  const open = anchored.map(({ pending }) => pending ?? { paths: [], symbols: [] });
  const files = [...new Set(lines.map(({ file }) => file))];
  const ages = new Map<string, (line: number) => Age>();
  for (const file of files) ages.set(file, await agesIn(tree, file));
  const ageOf = ({ file, line }: NamedLine): Age => ages.get(file)!(line);

  const changes = await history.uncommitted();
  const wanted = open.map(({ symbols }, place) => ({ symbols, ...ageOf(lines[place]!) }));
  const untracked = changes.filter(({ status }) => status === '?');
  const [removed, symbols] = await Promise.all([
    Removed.ever(history, changes),
    lostSymbols(tree, wanted, untracked),
  ]);
  const lost = lines.map((line, place): Anchor[] => {
    const folder = posix.dirname(line.file);
    const paths = open[place]!.paths.flatMap((readings) => {
      if (readings.some((name) => placesOf(tree, name, folder).some((path) => tree.stat(path))))
        return [];
      // One word that was written after its file went is meant: "Never add a setup.py", or a `docs/` elsewhere.
      const isPath = /[^.]\/./.test(readings.at(-1)!);
      const { time, commit } = ageOf(line);
      const since = removed.named([readings], time, folder, commit);
      return since.length > 0 || !isPath ? since : removed.named([readings], 0, folder);
    });
    const once = paths.filter(({ path }, at) => paths.findIndex((one) => one.path === path) === at);
    return [...once, ...symbols[place]!];
  });

  // A file that is ignored today is made on each machine, and its name is still right.
  const ignored = await tree.ignored(lost.flat().map(({ path }) => path));
  const anchors = lost.map((some) => some.filter(({ path }) => !ignored.has(path)));
  for (const anchor of anchors.flat()) anchor.sketch = await sketchOf(tree, anchor);
  // Git has just been asked for the uncommitted changes.
  return driftOf(tree, history, anchors, true);
}

/** By this a file is known again after a move that git has not seen as one. */
async function sketchOf(tree: Worktree, { commit, path }: Anchor): Promise<string | undefined> {
  const text = isCommit(commit) && (await tree.git(['cat-file', 'blob', `${commit}:${path}`]));
  return text && !text.includes('\0') ? new Source(text).sketch || undefined : undefined;
}

async function agesIn(tree: Worktree, file: string): Promise<(line: number) => Age> {
  const time = tree.stat(file)?.mtimeMs ?? Date.now();
  const before = [
    'rev-list',
    '-2',
    '--first-parent',
    `--min-age=${Math.ceil(time / 1000)}`,
    'HEAD',
    '--',
  ];
  const uncommitted = { time, commits: fieldsOf(await tree.git(before), '\n') };
  const ages = new Map<number, Age>();
  const blame = await tree.git(['blame', '--line-porcelain', '--no-textconv', '--', file]);
  const ENTRY = /^([0-9a-f]{40,64}) \d+ (\d+).*\n((?:[^\t].*\n)*)/gm;
  for (const [, commit = '', line, about = ''] of blame?.matchAll(ENTRY) ?? []) {
    if (/^0+$/.test(commit)) continue;
    const time = 1000 * Number(/^committer-time (\d+)/m.exec(about)?.[1]);
    // A line knows what its own commit removed, unless the whole file had only been waiting for one.
    const isNewFile = !/^previous /m.test(about);
    ages.set(
      Number(line),
      isNewFile ? { time, commits: [commit, `${commit}^`] } : { time, commits: [commit], commit },
    );
  }
  return (line) => ages.get(line) ?? uncommitted;
}

/** The symbols that no code has any more, though it defined them when their line was written. */
async function lostSymbols(
  tree: Worktree,
  lines: (Age & { symbols: string[] })[],
  untracked: FileChange[],
): Promise<Anchor[][]> {
  const nameOf = (symbol: string): string => partsOf(symbol).name;
  const lost = new Set(lines.flatMap(({ symbols }) => symbols.map(nameOf)));
  for (const name of lost) if (ACRONYM.test(name)) lost.delete(name);
  for (const [, name] of await grep(tree, lost, '--only-matching')) lost.delete(name);
  for (const { path } of untracked.filter((change) => lost.size > 0 && holdsCode(change.path)))
    for (const line of tree.read(path)?.lines ?? [])
      for (const word of line.match(/[\w$]+/g) ?? []) lost.delete(word);

  const asking = lines.filter(({ symbols }) => symbols.some((symbol) => lost.has(nameOf(symbol))));
  const commits = [...new Set(asking.flatMap((line) => line.commits))].slice(0, MAX_COMMITS);
  const defined = await definedAt(tree, commits, lost);
  return lines.map(({ symbols, commits }) =>
    symbols.flatMap((symbol) => {
      const name = nameOf(symbol);
      const [path] = commits.flatMap((commit) => defined.get(`${commit} ${name}`) ?? []);
      return path && lost.has(name) ? [{ name: symbol, path, symbol }] : [];
    }),
  );
}

/** Where the names were defined at each commit, by `commit name`. Only a file that has changed since can tell. */
async function definedAt(
  tree: Worktree,
  commits: string[],
  names: Set<string>,
): Promise<Map<string, string>> {
  // Commits share most versions of their files, and each is searched once.
  const uses = new Map<string, { commit: string; path: string }[]>();
  for (const commit of commits) {
    const flags = ['-z', '--no-renames', '--diff-filter=DM', '--ignore-submodules'];
    const changed = await tree.git(['diff-index', ...flags, commit, '--']);
    for (const [, blob = '', path = ''] of changed?.matchAll(/:\d+ \d+ (\w+) .*?\0(.*?)\0/gs) ??
      []) {
      // What a test defines may be a framework's name, and stay right in a rule.
      if (holdsCode(path) && !isAside(path) && !uses.get(blob)?.push({ commit, path }))
        uses.set(blob, [{ commit, path }]);
    }
  }
  const defined = new Map<string, string>();
  for (const blobs = [...uses.keys()]; blobs.length > 0;) {
    for (const [blob, line] of await grep(tree, names, ...blobs.splice(0, MAX_ARGUMENTS), '--')) {
      const { name, rank = RANK.field } = definedBy(line) ?? {};
      if (rank === RANK.field) continue;
      for (const { commit, path } of uses.get(blob) ?? []) defined.set(`${commit} ${name}`, path);
    }
  }
  return defined;
}
