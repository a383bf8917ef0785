/** Cuts a text into words, signs, and the values that could be secrets. */
import type { Span } from '../spans';
import type { Finding } from './finding';
import { lookOf, type Look } from './look';

export interface Value extends Span {
  text: string;
  look: Look;
  /** Set if a name, a table or a program's flag announces it. */
  kind?: string;
}

export interface Token {
  /** A word as it is written, a sign or a line break. All values and marks read `VALUE`. */
  text: string;
  value?: Value;
}

/** One for all, so that redacting a value changes nothing that is known of the next. */
export const VALUE = '§';

const PARTS = {
  mark: /\[REDACTED\]/u,
  /** A certificate, an image or a checksum. A private key is found by its format. */
  encoded: /-----BEGIN [A-Z ]{1,40}-----[^-]*|;base64,[\w+/=]+|sha\d{3}-[\w+/=]{40,}/u,
  address: /(?<=:)\/\/[^\s"'`<>()[\]|]+/u,
  windowsPath: /(?<!\S)[A-Z]:\\\S*/u,
  quotedWords: /(?<=["'`„“])\p{Ll}+(?: \p{Ll}+){3,7}(?=["'`“”])/u,
  /** Up to a sign that ends a value, and with the padding of base64. */
  run: /[^\s"'`„“”‘’«»,;:=()[\]{}<>|\\]+(?:={1,2}(?![^\s"'`,;.)|<]))?/u,
  sign: /\S|\n/u,
};
/** The first three are its groups. */
const PART = new RegExp(
  Object.values(PARTS)
    .map(({ source }, place) => (place < 3 ? `(${source})` : source))
    .join('|'),
  'gu',
);
const ADDRESS_PART = /[^/:?&=@#,;]+|./g;
/** What a run may have around its value: emphasis, a user, a host, the next parameter, a full stop. */
const AROUND =
  /^(\*\*|[a-z][a-z._-]{1,30}\/(?=[^/]*$))?(.*?)(@[a-z][a-z\d.-]{0,60}\.[a-z]{2,9}|&[a-z_]{3,20}|\*\*|)[.?]?$/s;
const WORD = /\p{Lu}?\p{Ll}+|\p{Lu}+(?!\p{Ll})|\d+|[^\p{L}_\s]|\n/gu;
/** By its look alone, `dev_Pass_42` is a name. */
const COUNTED_WORD = /^(?=.{6})(?:\p{L}{2,}[-_.]){1,3}\d{1,4}[\p{L}!?]?$/u;
/** A share, a range, or an issue of another repository. */
const FIGURE = /^[-+~]?[\d.,]+(?:%|[-–][\d.]+\p{Ll}{0,3})\.?$|\/[\w.-]+#\d+\.?$/u;
const LONGEST_RUN = 4_096;

const wordsIn = (text: string): Token[] => (text.match(WORD) ?? []).map((word) => ({ text: word }));

/** `followsColon`, since before a host stands a password only if a user stands before that. */
function tokensOfRun(run: string, at: number, followsColon: boolean): Token[] {
  if (run.length < 4 || run.length > LONGEST_RUN || /^\p{L}\p{Ll}{0,6}$/u.test(run))
    return wordsIn(run);
  const [, before = '', inner = '', after = ''] = AROUND.exec(run)!;
  if (after.startsWith('@') && !before && !followsColon) return wordsIn(run);
  const look = lookOf(inner);
  if (look === 'none' ? !COUNTED_WORD.test(inner) : FIGURE.test(run)) return wordsIn(run);
  const start = at + before.length;
  const value = { text: inner, look, start, end: start + inner.length };
  return [...wordsIn(before), { text: VALUE, value }, ...wordsIn(run.slice(value.end - at))];
}

/** `announced` are in order, and are taken as values whole. */
export function tokensOf(text: string, announced: Finding[]): Token[] {
  const tokens: Token[] = [];
  /** A long text has the same words again and again. */
  const plain = new Map<string, Token[]>();
  const addRun = (run: string, at: number): void => {
    const isHost = run.startsWith('@') && tokens.at(-1)?.text === VALUE;
    let own = isHost ? wordsIn(run) : plain.get(run);
    if (!own) {
      own = tokensOfRun(run, at, text[at - 1] === ':');
      if (!run.includes('@') && !own.some(({ value }) => value)) plain.set(run, own);
    }
    for (const token of own) tokens.push(token);
  };
  const addBetween = (from: number, to?: number): void => {
    for (const match of text.slice(from, to).matchAll(PART)) {
      const { 0: part, 1: mark, 2: encoded, 3: address } = match;
      const at = from + match.index;
      if (mark || encoded) tokens.push({ text: VALUE });
      else if (!address) addRun(part, at);
      else for (const inner of part.matchAll(ADDRESS_PART)) addRun(inner[0], at + inner.index);
    }
  };
  announced.forEach((finding, place) => {
    addBetween(announced[place - 1]?.end ?? 0, finding.start);
    const written = text.slice(finding.start, finding.end);
    tokens.push({ text: VALUE, value: { ...finding, text: written, look: lookOf(written) } });
  });
  addBetween(announced.at(-1)?.end ?? 0);
  return tokens;
}
