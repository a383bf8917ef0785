/** A rejection's parts: what was tried, why it failed, and the problem that it was meant to solve. */
import { groupBy } from '../shared/group';
import { statementsOf, type Kinded, type Statement } from './kind-of';
import type { Metadata } from './payloads';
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

/** The problem as its author gave it beside the text. */
export function givenProblem({ problem }: Metadata): string {
  return typeof problem === 'string' ? problem.trim() : '';
}

export function rejectionsOf(memory: Kinded): Rejection[] {
  const told = statementsOf(memory).filter(({ part }) => part);
  return [...groupBy(told, ({ rejection }) => rejection).values()].flatMap((statements) => {
    const said = (...parts: Part[]): string =>
      statements.flatMap(({ part, text }) => (parts.includes(part!) ? text : [])).join(' ');
    const tried = said('tried', 'whole') || said('why', 'outcome');
    const problem = [givenProblem(memory.metadata), said('problem')].filter(Boolean).join(' ');
    const why = said('why', 'whole') || said('outcome');
    const purpose = PURPOSE.exec(tried)?.[1] ?? '';
    return tried ? { tried, why, problem: problem || purpose, statements } : [];
  });
}
