/** The words that the parser corrects typos to, and those that it must not take for typos. */
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createTokenizer } from '../../src/lib/features/chat/tokens';
import { groupBy } from '../../src/lib/shared/group';
import { DATA, readFrames } from './notation';

/** The commonest first. */
function wordsIn(texts: string[]): string[] {
  const found = texts.flatMap((text) => text.match(/[\p{L}']{4,}/gu) ?? []);
  const tokensOf = createTokenizer([]);
  const words = [...groupBy(found, (word) => word.toLowerCase())]
    .sort(([, a], [, b]) => b.length - a.length)
    .flatMap(([word]) => tokensOf(word).map((token) => token.word));
  return [...new Set(words)].filter((word) => /^\p{L}{4,}$/u.test(word));
}

export function vocabularyOf(): string[] {
  const framed = wordsIn(
    [readFrames('en'), readFrames('de')]
      .flatMap(({ frames, parts }) => [frames.map(({ text }) => text), ...Object.values(parts)])
      .flat()
      .map((text) => text.replace(/\{[A-Z_]+\}|\$\w+|\[\w*:/g, ' ')),
  );
  const prose = ['../pairs', '../notes', '../histories'].flatMap((folder) =>
    readdirSync(join(DATA, folder))
      .sort()
      .map((name) => readFileSync(join(DATA, folder, name), 'utf8')),
  );
  const corrected = createTokenizer(framed);
  return [...framed, ...wordsIn(prose).filter((word) => corrected(word)[0]!.word !== word)];
}
