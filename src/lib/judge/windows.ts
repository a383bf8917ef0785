/** Chooses what the judge reads of texts that are too long for it. */
import { isStopWord } from '../text/language';
import { covering, textOf, type Span } from '../text/spans';
import { statementsIn } from '../text/statements';
import { queryTerms } from '../text/terms';

/** A text of up to so many characters is read whole, in halves if need be. */
const WHOLE_CHARS = 700;
/** Of a longer one, a stretch of this size is. Two of them about fit the window. */
const PART_CHARS = 360;

/** A long text as runs of statements. Undefined for one that is read whole. */
export function partsOf(text: string): Span[][] | undefined {
  if (text.length <= WHOLE_CHARS) return undefined;
  const parts: Span[][] = [];
  for (const statement of statementsIn(text)) {
    const last = parts.at(-1);
    if (last && statement.end - last[0]!.start <= PART_CHARS) last.push(statement);
    else parts.push([statement]);
  }
  return parts;
}

/** The statement that shares most with the fact, by rare words, between its neighbours. */
export function nearestPart(content: string, statements: Span[], fact: string): Span[] {
  if (content.length <= WHOLE_CHARS) return statements;
  const wanted = new Set(queryTerms(fact).filter((term) => !isStopWord(term)));
  const shared = statements.map((span) => {
    const text = textOf(content, span);
    // A statement that the fact repeats word for word has not changed.
    return fact.includes(text) ? [] : queryTerms(text).filter((term) => wanted.has(term));
  });
  const holders = new Map<string, number>();
  for (const term of shared.flat()) holders.set(term, (holders.get(term) ?? 0) + 1);
  const scores = shared.map((terms) => terms.reduce((sum, t) => sum + 1 / holders.get(t)!, 0));

  let from = scores.reduce((best, score, place) => (score > scores[best]! ? place : best), 0);
  let to = from + 1;
  const fits = (start: number, end: number): boolean =>
    start >= 0 &&
    end <= statements.length &&
    statements[end - 1]!.end - statements[start]!.start <= PART_CHARS;
  for (;;) {
    const size = to - from;
    if (fits(from - 1, to)) from -= 1;
    if (fits(from, to + 1)) to += 1;
    if (to - from === size) return statements.slice(from, to);
  }
}

/** Several statements are parted between two of them, and a single one in its middle. */
export function halves(statements: Span[]): Span[][] {
  if (statements.length > 1) {
    const half = Math.ceil(statements.length / 2);
    return [statements.slice(0, half), statements.slice(half)];
  }
  const { start, end } = covering(statements);
  const middle = Math.floor((start + end) / 2);
  return [[{ start, end: middle }], [{ start: middle, end }]];
}
