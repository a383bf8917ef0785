/** What the lines of a rule file name that the checkout once had. Its history tells, so no import is needed. */
import { posix } from 'node:path';
import type { Anchor, Drifted, NamedLine } from '../../src/lib/shared/repository';
import { anchorAll } from './anchor';
import type { History } from './changes';
import { definedBy, holdsCode, RANK } from './definitions';
import { driftOf } from './drift';
import { fieldsOf } from './git';
import { placesOf } from './places';
import { Removed } from './removed';
import { GREP, partsOf } from './symbols';
import type { Worktree } from './worktree';

/** Each costs a search of the files as they were then. */
const MAX_COMMITS = 20;
/** So many paths fit on any system's command line. */
const MAX_NAMED_FILES = 200;
const NO_SEARCH = true;

/** When a line was written, and the commits whose code it can have meant. */
type Age = { time: number; commits: string[] };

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

  const removed = await Removed.ever(history);
  const wanted = open.map(({ symbols }, place) => ({ symbols, ...ageOf(lines[place]!) }));
  const symbols = await lostSymbols(tree, wanted);
  const lost = lines.map((line, place): Anchor[] => {
    const folder = posix.dirname(line.file);
    const paths = open[place]!.paths.flatMap((readings) => {
      if (readings.some((name) => placesOf(tree, name, folder).some((path) => tree.stat(path))))
        return [];
      // A bare name that was written after its file went is meant: "Never add a setup.py".
      const time = readings.at(-1)!.includes('/') ? 0 : ageOf(line).time;
      return removed.named([readings], time, folder);
    });
    const once = paths.filter(({ path }, at) => paths.findIndex((one) => one.path === path) === at);
    return [...once, ...symbols[place]!];
  });

  // A file that is ignored today is made on each machine, and its name is still right.
  const ignored = await tree.ignored(lost.flat().map(({ path }) => path));
  const anchors = lost.map((some) => some.filter(({ path }) => !ignored.has(path)));
  return driftOf(tree, history, anchors, false);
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
  const ENTRY = /^([0-9a-f]{40,64}) \d+ (\d+).*\n(?:[^\t].*\n)*?committer-time (\d+)/gm;
  for (const [, commit, line, seconds] of blame?.matchAll(ENTRY) ?? []) {
    if (/^0+$/.test(commit!)) continue;
    ages.set(Number(line), { time: 1000 * Number(seconds), commits: [commit!, `${commit}^`] });
  }
  return (line) => ages.get(line) ?? uncommitted;
}

/** The symbols that no code has any more, though it defined them when their line was written. */
async function lostSymbols(
  tree: Worktree,
  lines: (Age & { symbols: string[] })[],
): Promise<Anchor[][]> {
  const nameOf = (symbol: string): string => partsOf(symbol).name;
  const grep = async (names: Set<string>, ...where: string[]): Promise<string[][]> => {
    const output = names.size > 0 ? await tree.git([...GREP, ...where], [...names].join('\n')) : '';
    return fieldsOf(output, '\n')
      .map((hit) => hit.split('\0'))
      .filter(([path]) => holdsCode(path!));
  };
  const lost = new Set(lines.flatMap(({ symbols }) => symbols.map(nameOf)));
  for (const [, name] of await grep(lost, '--only-matching', '--untracked')) lost.delete(name!);

  const asking = lines.filter(({ symbols }) => symbols.some((symbol) => lost.has(nameOf(symbol))));
  const defined = new Map<string, string>();
  for (const commit of [...new Set(asking.flatMap(({ commits }) => commits))].slice(
    0,
    MAX_COMMITS,
  )) {
    // Only a file that has changed since can have had them.
    const flags = ['-z', '--name-only', '--no-renames', '--diff-filter=DM', '--ignore-submodules'];
    const changed = fieldsOf(await tree.git(['diff-index', ...flags, commit, '--']));
    if (changed.length === 0) continue;
    const among =
      changed.length > MAX_NAMED_FILES ? [] : changed.map((path) => `:(literal)${path}`);
    for (const [place, line = ''] of await grep(lost, commit, '--', ...among)) {
      const { name, rank = RANK.field } = definedBy(line) ?? {};
      if (rank > RANK.field) defined.set(`${commit} ${name}`, place!.slice(commit.length + 1));
    }
  }
  return lines.map(({ symbols, commits }) =>
    symbols.flatMap((symbol) => {
      const name = nameOf(symbol);
      const [path] = commits.flatMap((commit) => defined.get(`${commit} ${name}`) ?? []);
      return path && lost.has(name) ? [{ name: symbol, path, symbol }] : [];
    }),
  );
}
