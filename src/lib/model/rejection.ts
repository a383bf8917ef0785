/** A rejection's parts: what was tried, why it failed, and the problem that it was meant to solve. */
import { invalid } from '../shared/errors';
import { groupBy } from '../shared/group';
import { LIMITS } from '../shared/limits';
import { statementsOf, type Kinded, type Statement } from './kind-of';
import type { NoteKind } from './kinds';
import type { Part } from './wording';

export interface Rejection {
  tried: string;
  /** Empty if the note gives no reason. One statement may be both this and `tried`. */
  why: string;
  problem: string;
  /** What to quote for it. */
  statements: Statement[];
}

/** Where a clause of purpose opens, as in "Tried a cache to speed up the list". */
const PURPOSE =
  /(?<=\S\s+\S+(?<![Tt]ried|[Aa]ttempted|\bnot|\bback)),?\s+(?:to(?= (?!an? |the |our )\p{Ll})|so that|hoping|in the hope of|um(?= [^,]* zu ))\s([^,;]+)/u;

/** A problem that is given apart becomes the first line of each text, so that it is found like the rest. */
export function withProblem(
  texts: string[],
  problem = '',
  kind?: NoteKind,
): { texts: string[]; kind?: NoteKind } {
  const line = problem.trim().replace(/\s+/g, ' ');
  if (!line) return { texts, kind };
  if ((kind ?? 'rejection') !== 'rejection')
    throw invalid('problem', `goes with a rejection. For a ${kind}, say it in the text.`);
  // Previews put the lines together.
  const sentence = /\p{Sentence_Terminal}$/u.test(line) ? line : `${line}.`;
  const whole = texts.map((text) => text && `Problem: ${sentence}\n${text}`);
  if (whole.some(({ length }) => length > LIMITS.contentChars))
    throw invalid(
      'problem',
      `makes a fact longer than ${LIMITS.contentChars} characters. Shorten one.`,
    );
  return { texts: whole, kind: 'rejection' };
}

export function rejectionsOf(memory: Kinded): Rejection[] {
  const told = statementsOf(memory).filter(({ part }) => part);
  return [...groupBy(told, ({ rejection }) => rejection).values()].flatMap((statements) => {
    const said = (...parts: Part[]): string =>
      statements.flatMap(({ part, text }) => (parts.includes(part!) ? text : [])).join(' ');
    const tried = said('tried', 'whole') || said('why', 'outcome');
    const why = said('why') || said('whole') || said('outcome');
    const purpose = PURPOSE.exec(tried)?.[1] ?? '';
    return tried ? { tried, why, problem: said('problem') || purpose, statements } : [];
  });
}
