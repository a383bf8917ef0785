/** Reads the values and words around a place in a text. Each reading is bounded. */
import type { Span } from '../spans';

export interface Word {
  /** Without the quotes, emphasis and punctuation around it. */
  text: string;
  start: number;
  /** As it is written, up to `next`. */
  written: string;
  next: number;
  quoted: boolean;
}

const MOST_CHARS = 4_096;
const QUOTED =
  /[([]?(?:\*\*|\\(?="))?(?:"([^"\n]{1,500}?)\\?"|'([^'\n]{1,500})'|`([^`\n]{1,500})`|[„“‘»«]([^“”’»«\n]{1,500})[“”’»«])(?![\p{L}\d])[^\s\p{L}\d]{0,5}/uy;
const BARE = new RegExp(`\\S{1,${MOST_CHARS}}`, 'y');
/** Where a value ends inside a query, a connection string, a link, an element or an escaped line. */
const NEXT_FIELD =
  /[&;,](?=[A-Za-z_]{2}[\w.-]{0,30}=)|;(?=[A-Z][a-z]+$)|<\/|\)\]\(|\\n|["'`],["'`]/;
const OPENERS = '("\'`*„“«»';
const CLOSERS = '.,;:)]}"\'`“”«»|\\';

/** The word that starts here. With `whole`, a quotation counts as one. */
export function wordAt(text: string, at: number, whole: boolean): Word | undefined {
  QUOTED.lastIndex = BARE.lastIndex = at;
  const quotation = QUOTED.exec(text);
  const inner = quotation?.slice(1).find((group) => group !== undefined);
  if (quotation && inner && (whole || !/\s/.test(inner))) {
    const [written] = quotation;
    const start = at + written.indexOf(inner, 1);
    return { text: inner, start, written, next: at + written.length, quoted: true };
  }
  const written = BARE.exec(text)?.[0];
  if (!written) return undefined;
  const cut = written.search(NEXT_FIELD);
  let [from, to] = [0, cut > 0 ? cut : written.length];
  // A single star may be a password's own.
  const isEmphasis = (index: number): boolean => written.startsWith('**', index);
  while (from < to && OPENERS.includes(written[from]!)) {
    if (written[from] === '*' && !isEmphasis(from)) break;
    from += written[from] === '*' ? 2 : 1;
  }
  while (to > from) {
    const last = written[to - 1]!;
    const closesOwn = (last === ']' || last === '}') && '[{'.includes(written[from]!);
    if (isEmphasis(to - 2)) to -= 2;
    else if (CLOSERS.includes(last) && !closesOwn) to -= 1;
    else break;
  }
  const value = written.slice(from, Math.max(from, to));
  return { text: value, start: at + from, written, next: at + written.length, quoted: false };
}

/** The words that start between two places. */
export function* wordsBetween(
  text: string,
  from: number,
  to: number,
  whole = false,
): Generator<Word> {
  for (let at = from; at < Math.min(to, text.length);) {
    const word = wordAt(text, at, whole);
    if (word) yield word;
    at = word?.next ?? at + 1;
  }
}

export const spanOf = ({ start, text }: Pick<Word, 'start' | 'text'>): Span => ({
  start,
  end: start + text.length,
});
