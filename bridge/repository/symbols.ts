/** Finds the definitions that names mean, and makes their anchors. */
import { setImmediate as pause } from 'node:timers/promises';
import type { Anchor } from '../../src/lib/shared/repository';
import { definedBy, hashOf, holdsCode, unformatted } from './definitions';
import type { Definition, Source } from './definitions';
import { fieldsOf } from './git';
import type { Worktree } from './worktree';

/** Git's search slows down with every further name. For more, reading each file once is quicker. */
const MAX_GREPPED = 40;
/** A longer definition is not shown whole when it changes. */
const SHORT_LINES = 3;
const MAX_HASHED_LINES = 300;

/** Reads whole words from its input, and gives `path`, NUL and the line for each hit. */
export const GREP =
  'grep -z -I -w -F --no-line-number --no-column --no-recurse-submodules -f -'.split(' ');

/** For each name, the files that may define it. */
export type Definers = Map<string, Set<string>>;

/** `Cart.total` is `total`, owned by `Cart`. */
export function partsOf(symbol: string): { name: string; owner?: string } {
  const parts = symbol.split(/\.|::|#|->/);
  return { name: parts.at(-1)!, owner: parts.at(-2) };
}

/** The definitions in a file that a symbol most likely means. */
export function meant(source: Source, symbol: string): Definition[] {
  const { name, owner } = partsOf(symbol);
  const all = source.definitionsOf(name);
  const [holder] = owner && all.length > 1 ? source.definitionsOf(owner) : [];
  const owned = holder && all.find(({ line }) => line > holder.line);
  if (owned) return [owned];
  const best = Math.max(...all.map(({ rank }) => rank));
  return all.filter(({ rank }) => rank === best);
}

export const hashOfBody = (body: string[]): string => hashOf(unformatted(body.join('')), 8);

export const hashOfLines = (body: string[]): string =>
  body
    .slice(0, MAX_HASHED_LINES)
    .map((line) => hashOf(unformatted(line), 1))
    .join('');

/** What an anchor keeps of a symbol. Of several definitions, none can be said to be the note's. */
export function traitsOf(source: Source, symbol: string): Pick<Anchor, 'hash' | 'lines'> {
  const [only, second] = meant(source, symbol);
  if (!only || second) return {};
  const body = source.bodyOf(only);
  return { hash: hashOfBody(body), ...(body.length > SHORT_LINES && { lines: hashOfLines(body) }) };
}

/** Searches the whole checkout. `untracked` are its new files. */
export async function findDefiners(
  tree: Worktree,
  names: string[],
  untracked: Iterable<string>,
): Promise<Definers> {
  if (names.length === 0) return new Map();
  const wanted = new Set(names);
  if (wanted.size > MAX_GREPPED)
    return readDefiners(tree, [...(await tree.tracked()).paths, ...untracked], wanted);

  const definers = await readDefiners(tree, untracked, wanted);
  const output = await tree.git(GREP, [...wanted].join('\n'));
  for (const hit of fieldsOf(output, '\n')) {
    const [path = '', line = ''] = hit.split('\0');
    const name = holdsCode(path) ? definedBy(line)?.name : undefined;
    if (name && wanted.has(name)) note(definers, name, path);
  }
  return definers;
}

/** The same among files that git does not ignore, for some names or for all. */
export async function readDefiners(
  tree: Worktree,
  paths: Iterable<string>,
  wanted?: Set<string>,
): Promise<Definers> {
  const definers: Definers = new Map();
  let count = 0;
  for (const path of paths) {
    if (++count % 200 === 0) await pause();
    for (const line of (holdsCode(path) && tree.read(path)?.lines) || []) {
      if (wanted && !line.match(/[\w$]+/g)?.some((word) => wanted.has(word))) continue;
      const name = definedBy(line)?.name;
      if (name && (wanted?.has(name) ?? true)) note(definers, name, path);
    }
  }
  return definers;
}

function note(definers: Definers, name: string, path: string): void {
  definers.set(name, (definers.get(name) ?? new Set<string>()).add(path));
}
