/**
 * Splits text into the terms of the keyword index. SQLite's tokenizer sees only what comes out of
 * here, because it cannot split `camelCase`, knows no `C++`, and takes a run of CJK for one word.
 */
const CJK =
  '\\p{Script_Extensions=Han}\\p{Script_Extensions=Hiragana}\\p{Script_Extensions=Katakana}\\p{Script=Hangul}';
const TOKEN = new RegExp(
  `(?<cjk>(?:(?=\\p{L})[${CJK}])+)|(?<word>(?:(?![${CJK}])[\\p{L}\\p{N}]|\\p{M})+)(?<sign>\\+\\+|#(?!\\w))?`,
  'gu',
);
const PART_BOUNDARY =
  /(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})|(?<=\p{L})(?=\p{N})|(?<=\p{N})(?=\p{L})/u;

function* split(text: string, singles: boolean): Generator<string> {
  for (const match of text
    .normalize('NFKC')
    .replace(/(?<=\p{L})['’]s\b|(?<=n)['’](?=t\b)/gu, '')
    .matchAll(TOKEN)) {
    const { cjk, word, sign } = match.groups!;
    if (cjk) {
      const chars = [...cjk];
      if (singles || chars.length === 1) yield* chars;
      for (let index = 1; index < chars.length; index++) yield chars[index - 1]! + chars[index]!;
    } else if (word) {
      const lower = word.toLowerCase().replaceAll('ß', 'ss').replaceAll('ё', 'е');
      if (sign) yield lower + (sign === '#' ? 'sharp' : 'plusplus');
      if (!sign || word.length > 1) yield lower;
      const parts = word.split(PART_BOUNDARY);
      // A hash falls apart into noise.
      if (parts.length > 1 && parts.length <= 8) yield* parts.map((part) => part.toLowerCase());
    }
  }
}

export function indexTerms(text: string): string[] {
  return [...split(text, true)];
}

/** As `indexTerms`, without repeats, and with single CJK characters only where they stand alone. */
export function queryTerms(text: string): string[] {
  return [...new Set(split(text, false))];
}
