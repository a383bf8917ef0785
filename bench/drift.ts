/**
 * Writes notes at an old commit of a real repository, and reads them at a new one:
 * `npx tsx bench/drift.ts REPOSITORY OLD NEW [NOTES]`. What became of each name is told from git's
 * trees and the files' text, without Memora's code.
 */
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Drift } from '../src/lib/shared/repository';
import { Home } from './home';
import { seeded } from './random';

const [source, from, to, count = '500'] = process.argv.slice(2);
if (!source || !from || !to) throw new Error('Give a repository, an old commit and a new one.');

/** Top-level functions and classes of Python, Go, Rust and JavaScript, with names of several words. */
const DEFINITION =
  /^(?:export |pub |async )*(?:def|class|func|fn|function|struct) (\w*(?:[a-z]_[a-z]|[a-z][A-Z])\w*)/gm;

interface Note {
  path: string;
  symbol?: string;
  /** From the definition to the next one. */
  text?: string;
}

const home = await Home.create();
const root = join(home.root, 'checkout');
const git = (...args: string[]): string =>
  execFileSync('git', args, { cwd: root, encoding: 'utf8', maxBuffer: 2 ** 30, stdio: 'pipe' });
const read = (path: string): string => readFileSync(join(root, path), 'utf8');
const random = seeded(1);
const some = <T>(all: T[]): T[] =>
  all
    .map((item) => ({ item, order: random() }))
    .sort((a, b) => a.order - b.order)
    .slice(0, Number(count) / 2)
    .map(({ item }) => item);

function definitionsIn(path: string): Note[] {
  const text = read(path);
  const found = [...text.matchAll(DEFINITION)];
  return found.map(({ 1: symbol, index }, place) => ({
    path,
    symbol,
    text: text.slice(index, found[place + 1]?.index),
  }));
}

function fateOf({ path, symbol, text }: Note): string {
  if (!existsSync(join(root, path))) return 'its file was moved or deleted';
  if (!symbol) return 'still there';
  if (read(path).includes(text!)) return 'untouched';
  const isLeft = definitionsIn(path).some((other) => other.symbol === symbol);
  return isLeft ? 'edited, or the lines after it' : 'left its file';
}

try {
  execFileSync('git', ['clone', '--quiet', '--shared', '--no-checkout', resolve(source), root]);
  const [old, latest] = [from, to].map((name) => git('rev-parse', `${name}^{commit}`).trim());
  git('checkout', '--quiet', '--detach', old!);
  const files = git('ls-files', '-z', '--stage')
    .split('\0')
    .flatMap((entry) => (entry.startsWith('100') ? entry.split('\t')[1]! : []));
  const code = files.filter((path) => /\.(?:py|go|rs|[jt]s)$/.test(path));
  const notes: Note[] = [
    ...some(files).map((path) => ({ path })),
    ...some(code.flatMap(definitionsIn)),
  ];

  const agent = await home.agent({}, root);
  const entries = notes.map(({ path, symbol }) => ({
    content: symbol ? `Take care with ${symbol} in ${path}.` : `Read ${path} before a release.`,
  }));
  const { memories } = await agent.call('memory_create_batch', { entries });
  const driftOf = async (place: number): Promise<Drift[]> =>
    (await agent.call('memory_get', { memory_id: memories[place]!.id })).memory.drift ?? [];

  git('checkout', '--quiet', '--detach', latest!);
  const renamed = git('diff', '-z', '-M', '-l0', '--name-status', '--diff-filter=R', old!, latest!);
  const renames = new Map([...renamed.matchAll(/R\d+\0(.*?)\0(.*?)\0/g)].map(([, a, b]) => [a, b]));
  const rows: Record<string, Record<string, number>> = {};
  const moves = { byGit: 0, alike: 0 };
  for (const [place, note] of notes.entries()) {
    const drift = (await driftOf(place)).find(
      ({ anchor }) => anchor === (note.symbol ?? note.path),
    );
    const name = `${note.symbol ? 'Symbol' : 'File'}: ${fateOf(note)}`;
    const row = (rows[name] ??= { notes: 0, unflagged: 0, gone: 0, moved: 0, changed: 0 });
    for (const key of ['notes', drift?.state ?? 'unflagged']) row[key]! += 1;
    if (process.env.VERBOSE) console.log(name, note.path, note.symbol, JSON.stringify(drift));
    if (note.symbol || !renames.has(note.path)) continue;
    moves.byGit += 1;
    moves.alike += Number(drift?.now === renames.get(note.path));
  }
  console.log(
    `${git('rev-list', '--count', `${old}..${latest}`).trim()} commits from ${old} to ${latest}`,
  );
  console.table(Object.fromEntries(Object.entries(rows).sort(([a], [b]) => a.localeCompare(b))));
  console.log(
    `Of ${moves.byGit} files that git diff calls renamed, ${moves.alike} got the same new path.`,
  );
} finally {
  await home.remove();
}
