/** Finds the definitions that names mean, and makes their anchors. */
import { setImmediate as pause } from 'node:timers/promises';
import type { Anchor } from '../../src/lib/shared/repository';
import { holdsCode, namesDefinedBy, RANK, type Definition } from './definitions';
import { fieldsOf } from './git';
import { hashOf, unformatted } from './hashes';
import type { Source } from './source';
import type { Worktree } from './worktree';

/** Git's search slows down with every further name. For more, reading each file once is quicker. */
const MAX_GREPPED = 300;
/** A longer definition is not shown whole when it changes. */
const SHORT_LINES = 3;
const BODY_HASH = 8;
const MAX_OVERLOADS = 12;
const MAX_HASHED_LINES = 300;

const GREP = 'grep -z -I -w -E --no-line-number --no-column --no-recurse-submodules -f -';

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
  const owned = owner ? all.filter((one) => isOwnedBy(source, one, owner)) : [];
  // Where the type is here and lacks the member, the same name in another type is not meant.
  const isStrict = owned.length > 0 || (isType(owner) && source.definitionsOf(owner!).length > 0);
  const among = isStrict ? owned : all;
  const best = Math.max(...among.map(({ rank }) => rank));
  return among.filter(({ rank }) => rank === best);
}

export const isType = (owner = ''): boolean => /^[A-Z]/.test(owner);

/** The owner is named by a block around it, or before its own name, as Go's receiver is. */
export function isOwnedBy(source: Source, { name, line }: Definition, owner: string): boolean {
  const own = source.lines[line]!;
  const start = own.slice(0, Math.max(0, own.search(wordPattern(name))));
  const outer = source
    .enclosing(line)
    .map((text) => text.replace(/(?:(?<=\w)\(|\bextends\b).*/, ''));
  return [start, ...outer].some((text) => wordPattern(owner).test(text));
}

const escaped = (name: string): string =>
  name.replace(/\W/g, (sign) => (sign === '$' ? '[$]' : '.'));
const wordPattern = (name: string): RegExp => new RegExp(`(?<![\\w$])${escaped(name)}(?![\\w$])`);

export const hashOfBody = (body: string[]): string => hashOf(unformatted(body.join('')), BODY_HASH);

export const hashesIn = (hash = ''): string[] =>
  hash.match(new RegExp(`.{${BODY_HASH}}`, 'g')) ?? [];

export const hashOfLines = (body: string[]): string =>
  body
    .slice(0, MAX_HASHED_LINES)
    .map((line) => hashOf(unformatted(line), 1))
    .join('');

/** What an anchor keeps of a symbol. Overloads count together. Of other namesakes, none can be said to be the note's. */
export function traitsOf(source: Source, symbol: string): Pick<Anchor, 'hash' | 'lines'> {
  const all = meant(source, symbol);
  const places = new Set(all.map(({ line }) => source.enclosing(line).join()));
  const areOverloads = all.length <= MAX_OVERLOADS && all.every(({ rank }) => rank >= RANK.member);
  if (places.size !== 1 || (all.length > 1 && !areOverloads)) return {};
  const bodies = all.map((one) => source.bodyOf(one));
  const last = bodies.at(-1)!;
  return {
    hash: bodies.map(hashOfBody).join(''),
    ...(last.length > SHORT_LINES && { lines: hashOfLines(last) }),
  };
}

/** The lines of code that have one of the names as a word, each with its file. */
export async function grep(
  tree: Worktree,
  names: Set<string>,
  ...where: string[]
): Promise<[path: string, line: string][]> {
  if (names.size === 0) return [];
  // As one pattern. With one for each name, git takes minutes where some are common and some rare.
  const pattern = [...names].map(escaped).join('|');
  return fieldsOf(await tree.git([...GREP.split(' '), ...where], pattern), '\n')
    .map((hit) => hit.split('\0') as [string, string])
    .filter(([path, line]) => line !== undefined && holdsCode(path));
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
  for (const [path, line] of await grep(tree, wanted))
    for (const name of namesDefinedBy(line)) if (wanted.has(name)) note(definers, name, path);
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
      for (const name of namesDefinedBy(line))
        if (wanted?.has(name) ?? true) note(definers, name, path);
    }
  }
  return definers;
}

function note(definers: Definers, name: string, path: string): void {
  definers.set(name, (definers.get(name) ?? new Set<string>()).add(path));
}
