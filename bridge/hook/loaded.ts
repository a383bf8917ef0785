/** The rule files that a client reads at its start, with all that they include. */
import { statSync } from 'node:fs';
import { readdir, readFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { scopeOf } from '../../src/lib/shared/rule-files';
import type { Place } from './place';

const CLAUDE_FILES = ['CLAUDE.md', '.claude/CLAUDE.md', 'CLAUDE.local.md'];
const CODEX_FILES = ['AGENTS.override.md', 'AGENTS.md'];
const MAX_HOPS = 4;
const MAX_BYTES = 1_000_000;

function isReadable(path: string): boolean {
  try {
    const stat = statSync(path);
    return stat.isFile() && stat.size <= MAX_BYTES;
  } catch {
    return false;
  }
}

/** As Claude Code reads it, which follows no include in a file of UTF-16. */
const textAt = (file: string): Promise<string> => readFile(file, 'utf8').catch(() => '');

/** From the top of the checkout down to where the client was started. */
function foldersOf(place: Place): string[] {
  const parts = (place.root && place.pathOf(place.folder)?.split('/')) || [];
  const top = place.root ?? place.folder;
  return [top, ...parts.map((_, at) => join(top, ...parts.slice(0, at + 1)))];
}

/** Those that are tied to no paths. */
async function claudeRulesIn(folder: string): Promise<string[]> {
  const rules = join(folder, '.claude/rules');
  const names = await readdir(rules, { recursive: true }).catch(() => []);
  const found: string[] = [];
  for (const file of names.map((name) => join(rules, name)))
    if (file.endsWith('.md') && isReadable(file) && scopeOf('', await textAt(file)).length === 0)
      found.push(file);
  return found;
}

async function readAtStart(client: string, folders: string[]): Promise<string[]> {
  const among = (names: string[], places = folders): string[] =>
    places.flatMap((folder) => names.map((name) => join(folder, name))).filter(isReadable);
  if (client === 'codex')
    return folders.flatMap((folder) => among(CODEX_FILES, [folder]).slice(0, 1));
  const own = among(CLAUDE_FILES);
  const rules = await Promise.all(folders.map(claudeRulesIn));
  return [...(own.length > 0 ? own : among(['AGENTS.md'])), ...rules.flat()];
}

/** From the top of the checkout. A link counts as the file that it leads to. */
export async function loadedBy(client: string, place: Place): Promise<string[]> {
  const hops = new Map((await readAtStart(client, foldersOf(place))).map((file) => [file, 0]));
  for (const [file, hop] of client === 'codex' ? [] : hops) {
    const text = hop < MAX_HOPS ? await textAt(file) : '';
    if (!text.includes('@')) continue;
    const { includesIn } = await import('../../src/lib/protocol/files/includes');
    for (const included of includesIn(text).map((path) => resolve(dirname(file), path)))
      if (!hops.has(included) && isReadable(included)) hops.set(included, hop + 1);
  }
  // Outside a checkout, a rule file goes by its whole path.
  return [...hops.keys()].flatMap((file) => (place.root ? (place.pathOf(file) ?? []) : file));
}
