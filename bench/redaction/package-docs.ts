import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { seeded } from '../random';

const PASSAGE_LINES = 50;

/** Passages of the installed packages' Markdown, drawn at random, with this many non-empty lines. */
export function packageDocs(lines: number, seed: number): string[] {
  const files = readdirSync('node_modules', { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && /^(?!licen[sc]e).*\.md$/i.test(entry.name))
    .map(({ parentPath, name }) => join(parentPath, name))
    .sort();
  const passages = new Set<string>();
  for (const file of files) {
    const all = readFileSync(file, 'utf8').split(/\r?\n/);
    for (let at = 0; at < all.length; at += PASSAGE_LINES)
      passages.add(all.slice(at, at + PASSAGE_LINES).join('\n'));
  }
  const random = seeded(seed);
  const shuffled = [...passages]
    .map((passage) => ({ passage, rank: random() }))
    .sort((a, b) => a.rank - b.rank);
  let count = 0;
  return shuffled.flatMap(({ passage }) => {
    if (count >= lines) return [];
    count += filledLines(passage).length;
    return passage;
  });
}

export const filledLines = (text: string): string[] =>
  text.split('\n').filter((line) => line.trim());
