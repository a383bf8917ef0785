/** A message as the parser sees it: its words, and hashes of each word with its surroundings. */
import { withinEdits } from '../../search/spelling';
import { groupBy } from '../../shared/group';
import { hash, mix } from '../../shared/text-features';
import type { Span } from '../../text/spans';

export interface Token extends Span {
  /** In lower case, or a sign for its sort: `#0` an id, `0` a number, `""` a quotation, `_` code. */
  word: string;
  shape: string;
  /** It could name a memory. */
  names: boolean;
}

export const QUOTED =
  /"[^"]+"|[“„][^“”„"]+[”“"]|«[^»]+»|»[^«]+«|`[^`]+`|(?<![\p{L}\p{N}])['‘‚](?:[^'‘’]|(?<=\p{L})['’](?=\p{L}))+['’‘](?![\p{L}\p{N}])/u;
const TOKEN = new RegExp(
  `(${QUOTED.source})|(# ?\\d+(?![\\p{L}\\d]))|(\\d[\\d.,]* ?%|(?:(?<!\\S)(?:--?|\\.?/|\\.))?[\\p{L}\\p{N}_][\\p{L}\\p{M}\\p{N}_]*(?:(?:[-'’./@]|(?<=\\d)[:,](?=\\d))[\\p{L}\\p{M}\\p{N}_]+)*)|[-=]+>|\\n+|([^\\s])\\4*`,
  'gu',
);
const PRONOUNS = ['it', 'that', 'this', 'es', 'das', 'sie', 'ihn', 'die', 'den'];
const SAME_MARK: Record<string, string> = { '–': '-', '—': '-', '→': '->', '？': '?', '\n': '.' };
const ENDS_CLAUSE = /^[,.;:!?(-]$/;
/** A long message says what it wants at its start or its end. */
const [FIRST, LAST] = [48, 20];
export const FEATURE_BITS = 24;
const REACH = 4;
const SCOPE = 8;
const GRAM = 4;
const MIN_CORRECTED = 4;

function tokenOf({ 0: text, 1: quoted, 2: id, 3: run, 4: mark, index }: RegExpExecArray): Token {
  const token = (word: string, shape = word, names = false): Token => ({
    start: index,
    end: index + text.length,
    word,
    shape,
    names,
  });
  if (quoted) return token('""', /\s.*\s/.test(quoted) ? '"…"' : '""');
  if (id) return token('#0', '#0', true);
  if (!run) {
    const sign = mark ?? (text.endsWith('>') ? '->' : '\n');
    return token(SAME_MARK[sign] ?? sign);
  }
  if (/^\d+$/.test(run)) return token('0', '0', true);
  if (/\d/.test(run)) return token('0a');
  if (/^[-.]|[_/@]|\.\p{L}{2}/u.test(run)) return token('_');
  const word = run
    .normalize('NFC')
    .toLowerCase()
    .replace(/['’]/g, '')
    .replace(/[äöü]/g, (umlaut) => `${umlaut.normalize('NFD')[0]}e`)
    .replaceAll('ß', 'ss');
  return token(word, /^\p{Lu}/u.test(run) ? 'A' : 'a', PRONOUNS.includes(word));
}

/** A word that is one typo away from a word of `vocabulary` is read as the first such. */
export function createTokenizer(vocabulary: string[]): (text: string) => Token[] {
  const known = new Set(vocabulary);
  const byInitial = groupBy(
    vocabulary.filter(({ length }) => length >= MIN_CORRECTED),
    (word) => word[0],
  );
  const corrected = (word: string): string | undefined =>
    word.length < MIN_CORRECTED || known.has(word)
      ? undefined
      : byInitial.get(word[0])?.find((other) => withinEdits(other, word, 1));
  return (text) => {
    const all = Array.from(text.matchAll(TOKEN), tokenOf);
    const read = all.length > FIRST + LAST ? [...all.slice(0, FIRST), ...all.slice(-LAST)] : all;
    return read.map((token) => ({ ...token, word: corrected(token.word) ?? token.word }));
  };
}

/** A list for each token, and a last one for the message as a whole. Any change here needs training. */
export function featuresOf(tokens: Token[]): number[][] {
  const words = tokens.map(({ word }) => hash(0, word));
  const wordAt = (at: number): number => words[at] ?? (at < 0 ? 1 : 2);
  const shapeAt = (at: number): number => hash(1, tokens[at]?.shape ?? '');
  const isId = ({ word }: Token): boolean => word === '#0';
  const opening = mix(wordAt(0), wordAt(1));
  const asks = Number(tokens.at(-1)?.word === '?');
  const numbered = (parts: number[]): number[] => parts.map((part, sort) => mix(sort + 1, part));
  let [clause, close, ids, colon, named] = [0, 0, 0, 0, 0];

  const each = tokens.map((token, at) => {
    if (at === 0 || ENDS_CLAUSE.test(tokens[at - 1]!.word)) {
      clause = at;
      const end = tokens.findIndex(({ word }, place) => place >= at && ENDS_CLAUSE.test(word));
      close = end < 0 ? tokens.length : end;
      named = Number(tokens.slice(at, close).some(isId));
    }
    const [word, before, after] = [wordAt(at), wordAt(at - 1), wordAt(at + 1)];
    const place = Math.min(ids, 2) + 3 * named + 6 * colon + 12 * Number(clause === 0);
    const closes = Number(close >= tokens.length - 1);
    const glued =
      Number(tokens[at - 1]?.end === token.start) + 2 * Number(tokens[at + 1]?.start === token.end);
    const own = numbered([
      place,
      word,
      before,
      after,
      wordAt(at - 2),
      wordAt(at + 2),
      mix(before, word),
      mix(word, after),
      mix(wordAt(at - 2), before),
      mix(after, wordAt(at + 2)),
      mix(mix(before, word), after),
      mix(mix(wordAt(at - 2), before), word),
      mix(mix(wordAt(at - 3), wordAt(at - 2)), before),
      mix(word, place),
      mix(word, named),
      mix(word, closes),
      mix(word, asks),
      mix(word, wordAt(clause)),
      mix(before, wordAt(clause)),
      mix(wordAt(clause), named),
      mix(wordAt(clause), wordAt(clause + 1)),
      mix(opening, colon),
      mix(before, shapeAt(at)),
      mix(mix(mix(shapeAt(at - 1), shapeAt(at)), shapeAt(at + 1)), glued),
      // German ends on its verb.
      mix(wordAt(close - 1), before),
    ]);
    for (let from = Math.max(0, at - REACH); from < at - 1; from++)
      own.push(mix(101, mix(words[from]!, word)));
    // A "whether" or a "don't" bears on the rest of its clause.
    for (let from = clause; from < Math.min(at, clause + SCOPE); from++)
      own.push(mix(103, words[from]!));
    // An order in a later clause, as in "…, so drop it", is what counts.
    if (clause > 0 && at - clause < 3) own.push(mix(104, mix(word, after)), mix(105, word));
    const marked = `<${token.word}>`;
    if (token.word.length > GRAM + 1)
      for (let from = 0; from + GRAM <= marked.length; from++)
        own.push(hash(3, marked, from, from + GRAM));
    ids += Number(isId(token));
    colon ||= Number(token.word === ':');
    return own;
  });

  const last = wordAt(tokens.length - 1);
  const whole = [
    0,
    wordAt(0),
    opening,
    mix(opening, wordAt(2)),
    last,
    mix(wordAt(0), last),
    mix(opening, asks),
    Math.min(ids, 3),
    mix(Math.min(ids, 3), Math.min(tokens.length, 8)),
  ];
  const all = [...each, numbered(whole).map((feature) => mix(102, feature))];
  return all.map((own) => own.map((feature) => feature >>> (32 - FEATURE_BITS)));
}
