/**
 * Has the judge read a fact beside a stored text. It reads both at once and answers for each clause,
 * so every statement is judged with its subject in view, at the cost of one pair.
 */
import { liveText, spanOf, type Worded } from '../model/lineage';
import type { Effect, Judge, Label, Odds, Pair } from '../model/ports';
import { around, covering, overlaps, textOf, trimmed, type Span } from '../text/spans';
import { clausesIn, isHeading, statementsIn } from '../text/statements';
import { halves, nearestPart } from './windows';

/** What the second judge says of a pair. */
export interface Opinion {
  label: Label;
  reason: string;
  judge: string;
}

export type Clause = Span & Effect;

/** A live statement of the stored text, as the fact bears on it. */
export interface Reading {
  clauses: Clause[];
  /** The statement of the fact that bears on the stored text most, and how. */
  cause: Clause;
  /** The most that the fact disputes words of this text which are outdated already. */
  ofOutdated: number;
}

export interface Comparison<Match extends Worded = Worded> {
  match: Match;
  /** Of the parts that were read together, the highest of each. */
  odds: Odds;
  /** Whether both texts were read whole and at once. */
  whole: boolean;
  readings: Reading[];
  /** What the judge read. */
  pair: Pair;
  opinion?: Opinion;
}

/** `part` is the statements of the fact to read, where it is too long to be read whole. */
export async function compare<Match extends Worded>(
  judge: Judge,
  fact: string,
  match: Match,
  part?: Span[],
): Promise<Comparison<Match>> {
  const all = statementsIn(match.content);
  const said = part ?? statementsIn(fact);
  const near = nearestPart(match.content, all, textOf(fact, covering(said)));
  const parts = await read(judge, fact, said, match, near);
  const whole = !part && near.length === all.length && parts.length === 1 && parts[0]!.whole;
  let odds = highest(parts.map((found) => found.odds));

  // Outdated words name the subject, but a fact that says them again is no repeat: it is a revert.
  if (whole && match.outdated.length > 0 && odds.duplicate + odds.extension > 0.5) {
    const live = await compare(judge, fact, { content: liveText(match), outdated: [] });
    odds = { ...odds, duplicate: live.odds.duplicate, extension: live.odds.extension };
  }
  const pair = {
    stored: textOf(match.content, covering(near)),
    fact: textOf(fact, covering(said)),
  };
  return { match, odds, whole, readings: parts.flatMap(({ readings }) => readings), pair };
}

/** Two comparisons with one match, each of a part of the fact. */
export function joined<C extends Comparison>(first: C, second: C): C {
  const readings = [...first.readings, ...second.readings];
  return { ...first, odds: highest([first.odds, second.odds]), readings };
}

type Part = Pick<Comparison, 'odds' | 'readings' | 'whole'>;

/** Halves the longer side until a pair fits the judge's window. */
async function read(
  judge: Judge,
  fact: string,
  said: Span[],
  match: Worded,
  stored: Span[],
): Promise<Part[]> {
  const { content } = match;
  const gone = match.outdated.map(spanOf);
  const storedClauses = stored.map((statement) => cutAtQuotes(content, statement, gone));
  const factClauses = said.map((statement) => clausesIn(fact, statement));
  const [verdict] = await judge.classify([
    {
      stored: storedClauses.flat().map((span) => textOf(content, span)),
      fact: factClauses.flat().map((span) => textOf(fact, span)),
    },
  ]);
  if (!verdict) {
    const size = (spans: Span[]): number => covering(spans).end - covering(spans).start;
    const smaller =
      size(stored) >= size(said)
        ? halves(stored).map((half) => [said, half] as const)
        : halves(said).map((half) => [half, stored] as const);
    const parts: Part[] = [];
    for (const [a, b] of smaller) parts.push(...(await read(judge, fact, a, match, b)));
    // Half a statement can mean the opposite of the whole.
    const torn = smaller.some(([a, b]) => a[0]!.end < said[0]!.end || b[0]!.end < stored[0]!.end);
    return parts.map((part) => ({ ...part, readings: torn ? [] : part.readings, whole: false }));
  }

  const withEffects = (statements: Span[][], effects: Effect[]): Clause[][] => {
    let next = 0;
    return statements.map((spans) => spans.map((span) => ({ ...span, ...effects[next++]! })));
  };
  const cause = withEffects(factClauses, verdict.fact)
    .map((clauses) => ({ ...strongest(clauses), ...covering(clauses) }))
    .reduce((a, b) => strongest([a, b]));
  const judged = withEffects(storedClauses, verdict.stored);
  const outdated = judged.flat().filter((clause) => gone.some((span) => overlaps(clause, span)));
  const ofOutdated = Math.max(0, ...outdated.map(conflictOf));
  const readings = judged
    .filter((clauses) => !isHeading(textOf(content, covering(clauses))))
    .flatMap((clauses) => liveRuns(clauses, gone))
    .map((clauses) => ({ clauses, cause, ofOutdated }));
  return [{ odds: verdict.odds, readings, whole: true }];
}

export function conflictOf({ update, contradiction }: Effect): number {
  return update + contradiction;
}

export function strongest<T extends Effect>(clauses: T[]): T {
  return clauses.reduce((a, b) => (conflictOf(b) > conflictOf(a) ? b : a));
}

/** The clauses of a statement, cut again where outdated words start or end. */
function cutAtQuotes(content: string, statement: Span, gone: Span[]): Span[] {
  return clausesIn(content, statement).flatMap((clause) => {
    const live = around(clause, gone);
    return [...live, ...around(clause, live)]
      .sort((a, b) => a.start - b.start)
      .flatMap((span) => trimmed(content, span) ?? []);
  });
}

function liveRuns(clauses: Clause[], gone: Span[]): Clause[][] {
  return around(covering(clauses), gone)
    .map((run) => clauses.filter((clause) => overlaps(clause, run)))
    .filter(({ length }) => length > 0);
}

function highest(all: Odds[]): Odds {
  const odds = { ...all[0]! };
  for (const other of all) {
    for (const name of Object.keys(odds) as (keyof Odds)[])
      odds[name] = (name === 'new' ? Math.min : Math.max)(odds[name], other[name]);
  }
  return odds;
}
