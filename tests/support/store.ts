import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Home } from '../../bench/home';

/** Every live memory's text by its number, read unpaged through the command line. */
export async function textsById(home: Home): Promise<Record<number, string>> {
  const { stdout } = await home.run([
    'call',
    'list',
    '{"limit":-1,"follow":"all","content_mode":"full","project":"*"}',
  ]);
  const { memories, message } = JSON.parse(stdout);
  if (!memories) throw new Error(message);
  return Object.fromEntries(memories.map(({ id, content }) => [id, content]));
}

/** The files below a folder that hold a word, as UTF-8 or UTF-16. */
export function filesHolding(dir: string, word: string): string[] {
  return readdirSync(dir, { recursive: true, encoding: 'utf8' }).filter((file) => {
    if (!statSync(join(dir, file), { throwIfNoEntry: false })?.isFile()) return false;
    const bytes = readFileSync(join(dir, file));
    return bytes.includes(word) || bytes.includes(word, 0, 'utf16le');
  });
}
