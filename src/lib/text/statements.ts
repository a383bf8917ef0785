/**
 * Cuts a note into statements: sentences, list items and table rows, and those into clauses. The cuts
 * only say where a claim may end. Which clauses make one claim is for the judge to say.
 */
import { textOf, trimmed, type Span } from './spans';

const SENTENCES = new Intl.Segmenter('en', { granularity: 'sentence' });
/** The segmenter's time grows with the square of its input. */
const SEGMENTED = /\S[^]{0,3999}(?=\s|$)|\S{1,4000}/g;
/** The segmenter is slow to start, and most notes are one sentence. */
const MAY_BREAK = /[\p{Sentence_Terminal}\u0085\u2024\u2028\u2029]./su;

/** A fenced block, or a line with those that only go on with it because an editor wrapped them. */
const BLOCK =
  /^[ \t]*(`{3,}(?![^`\n]*`)|~{3,})[^]*?(?:^[ \t]*\1|(?![^]))|.+(?:(?<=.{50}[^.!?:|\s] ?)\r?\n[ \t]*\p{Ll}.*)*/gmu;
const MARKER = /^[ \t>]*(?:(?:[-*+•]|\d{1,3}[.)])[ \t]+(?:\[[ xX]\] )?)?/;
/** Nothing ends inside code or brackets, or after an abbreviation such as "e.g.". */
const UNBROKEN =
  /`[^`\n]{1,300}`|\([^()\n]{1,200}\)|(?<!\p{L})(?:\p{L}\. ?\p{L}|vs|approx|incl|bzw|ca)\./gu;

const TITLE = /^\s*#{1,6} /;
const LEAD_IN = /:[*_]{0,2}\s?$/;

const REASON = 'because|weil';
/** "With a 30 minute TTL" adds a claim, while "with webpack" ends one. */
const ADDITION = String.raw`with(?= (?:an?|no|\d+) )|mit(?= (?:eine[mr]|\d+) )`;
const JOINTS = `${REASON}|${ADDITION}|and|but|so|which|while|since|until|und|aber|sodass`;
const CLAUSE_END = new RegExp(`(?<=[,;:.])\\s+|(?<!\\s)\\s+(?=[-–—]+\\s|(?:${JOINTS})\\s)`, 'gu');
const OPENS_REASON = new RegExp(`^(?:${REASON})\\s`, 'u');
const OPENS_WITH_JOINT = new RegExp(`^(?:${JOINTS})\\s`, 'u');
const LEAST_WORDS = 3;

/** The text at the same length, with nothing left at which to cut wrongly. */
function masked(text: string): string {
  return text.replace(UNBROKEN, (part) => 'X'.padEnd(part.length, 'x')).replace(/[\r\n]/g, ' ');
}

export function statementsIn(text: string): Span[] {
  const spans: Span[] = [];
  for (const { 0: block, 1: fence, index } of text.matchAll(BLOCK)) {
    const marker = fence ? 0 : MARKER.exec(block)![0].length;
    const start = index + marker;
    if (fence || block[marker] === '|') spans.push({ start, end: index + block.length });
    else {
      for (const part of masked(block.slice(marker)).matchAll(SEGMENTED)) {
        const found = MAY_BREAK.test(part[0])
          ? SENTENCES.segment(part[0])
          : [{ index: 0, segment: part[0] }];
        for (const { index: at, segment } of found) {
          const from = start + part.index + at;
          spans.push({ start: from, end: from + segment.length });
        }
      }
    }
  }
  const found = spans.flatMap((span) => trimmed(text, span) ?? []);
  // A text of nothing but markers is still one to compare.
  return found.length > 0 ? found : [trimmed(text, { start: 0, end: text.length }) ?? []].flat();
}

export function sentences(text: string): string[] {
  return statementsIn(text).map(({ start, end }) => text.slice(start, end));
}

export function clausesIn(text: string, statement: Span): Span[] {
  const sentence = text.slice(statement.start, statement.end);
  if (/^(?:\||```|~~~)/.test(sentence)) return [statement];
  const isClaim = (from: number, to?: number): boolean => {
    const part = sentence.slice(from, to);
    const least = LEAST_WORDS + Number(OPENS_WITH_JOINT.test(part) && !givesReason(part));
    return part.split(/\s+/, least).length === least;
  };
  const clauses: Span[] = [];
  let start = 0;
  const gaps = [...masked(sentence).matchAll(CLAUSE_END)];
  for (const [place, { 0: gap, index }] of gaps.entries()) {
    const from = index + gap.length;
    // In "per store and category, …" the joint ends a list. After a comma it opens a clause.
    const isBare = !/[,;:.]/.test(sentence[index - 1]!);
    const to = isBare ? gaps[place + 1]?.index : undefined;
    if (!isClaim(start, index) || !isClaim(from, to)) continue;
    clauses.push({ start: statement.start + start, end: statement.start + index });
    start = from;
  }
  return [...clauses, { start: statement.start + start, end: statement.end }];
}

/** Whether a clause explains the ones before it. */
export function givesReason(clause: string): boolean {
  return OPENS_REASON.test(clause);
}

/** A heading or a lead-in says what the statements after it are about, and claims nothing. */
export function isHeading(line: string): boolean {
  return TITLE.test(line) || LEAD_IN.test(line) || !/\p{L}/u.test(line);
}

/** The clauses of a text but for its headings. A sentence may make a claim before it leads in. */
export function* claimsIn(text: string): Generator<Span> {
  for (const statement of statementsIn(text)) {
    const words = textOf(text, statement);
    if (TITLE.test(words)) continue;
    yield* clausesIn(text, statement).slice(0, LEAD_IN.test(words) ? -1 : undefined);
  }
}
