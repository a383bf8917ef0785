/** The rule files that a client reads at its start, with all that they include. */
import { statSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import type { Place } from './place';

const CLAUDE_FILES = ['CLAUDE.md', '.claude/CLAUDE.md', 'CLAUDE.local.md'];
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

/** From the top of the checkout. A link counts as the file that it leads to. */
export async function loadedBy(client: string, place: Place): Promise<string[]> {
  const among = (...names: string[]): string[] =>
    names.map((name) => join(place.root ?? place.folder, name)).filter(isReadable);
  const own = client === 'codex' ? among('AGENTS.override.md') : among(...CLAUDE_FILES);
  const hops = new Map((own.length > 0 ? own : among('AGENTS.md')).map((file) => [file, 0]));
  for (const [file, hop] of client === 'codex' ? [] : hops) {
    const text = hop < MAX_HOPS ? await readFile(file, 'utf8').catch(() => '') : '';
    if (!text.includes('@')) continue;
    const { includesIn } = await import('../../src/lib/protocol/files/includes');
    for (const included of includesIn(text).map((path) => resolve(dirname(file), path)))
      if (!hops.has(included) && isReadable(included)) hops.set(included, hop + 1);
  }
  // Outside a checkout, a rule file goes by its whole path.
  return [...hops.keys()].flatMap((file) => (place.root ? (place.pathOf(file) ?? []) : file));
}
