/** The rules and rejections that new code may walk into, each with its signals. It needs no model. */
import type { Candidate } from './bearing';
import { overlapOf } from './overlap';
import { readCode } from './reading';
import type { Shelf } from './shelf';

/** Any large file holds every word somewhere, so the words must stand close together. */
const WINDOW = 4;
const MAX_LINES = 400;
const LINE_CHARS = 300;
const CANDIDATES = 3;
const LEAST_SHARE = 0.15;
/** Code follows a rule far more often than it breaks one, so it must hold a word that is plainly shunned. */
const SURE = 0.35;
/** A comment does nothing, and often says what the code stays away from. */
const COMMENT = /(?:^|\s)(?:\/\/|\/\*|<!--|(?:#|--)\s).*|^\s*\*\s.*/;
const IMPORT = /^\s*(?:import|from|use|using|#include)\b|\brequire\b/;

/** `s.NoError(` is no part of `errors.NoError(`. */
const holds = (line: string, piece: string): boolean =>
  line
    .split(piece)
    .slice(0, -1)
    .some((before) => !/\w\w$/.test(before.slice(-1) + piece[0]!));

export function bearingOnCode(shelf: Shelf, path: string, code: string): Candidate[] {
  if (shelf.guards.length === 0) return [];
  const written = code
    .split('\n', MAX_LINES)
    .map((line) => line.slice(0, LINE_CHARS).replace(COMMENT, ''))
    .filter((line) => line.trim());
  const lines = written.map((line) => readCode([line]));
  const touched = new Map<number, { share: number; words: (typeof lines)[number] }>();
  for (let start = 0; start < lines.length; start += WINDOW / 2) {
    const words = new Map(lines.slice(start, start + WINDOW).flatMap((line) => [...line]));
    for (const { textId, share } of shelf.touchedBy(words))
      if (share > (touched.get(textId)?.share ?? LEAST_SHARE))
        touched.set(textId, { share, words });
  }
  const place = readCode([path]);
  const imports = readCode(written.filter((line) => IMPORT.test(line)));
  return [...touched]
    .sort(([, a], [, b]) => b.share - a.share)
    .slice(0, CANDIDATES)
    .map(([textId, { words }]): Candidate => {
      const { memory, statements } = shelf.read(textId, words)!;
      const { key, signals } = overlapOf(shelf, words, statements);
      const inPath = overlapOf(shelf, place, statements).signals;
      const withPath = overlapOf(shelf, new Map([...place, ...words]), statements).signals;
      const quotes = key.code.some((piece) => written.some((line) => holds(line, piece)));
      Object.assign(signals, {
        path: inPath.shared!,
        shareWithPath: withPath.walksShare!,
        imported: overlapOf(shelf, imports, [key]).signals.walksTop!,
        quotes: Number(quotes),
        lacksCode: Number(!quotes && key.code.length > 0),
      });
      return { memory, key, signals };
    })
    .filter(({ signals }) => signals.walksSure! >= SURE && signals.walksTop! >= SURE);
}
