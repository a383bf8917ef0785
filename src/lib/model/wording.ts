/** What the statements of a text are, going by their words alone. training/README.md has the models. */
import { createClassifier, likeliest, type Probabilities } from '../shared/classifier';
import { textOf } from '../text/spans';
import { isHeading, statementsIn } from '../text/statements';
import type { NoteKind } from './kinds';
import kindWeights from './kinds.weights.json';
import type { Quote } from './lineage';
import partWeights from './parts.weights.json';

/** What a statement tells of a rejection. `whole` says both what was tried and why it failed. */
export type Part = 'problem' | 'tried' | 'why' | 'outcome' | 'whole';

export interface Statement extends Quote {
  kind: NoteKind;
  odds: Probabilities<NoteKind>;
  part?: Part;
  /** Tells the rejections of one text apart. */
  rejection?: number;
}

/** Changes whenever a model is trained again. */
export const WORDING_VERSION = `${kindWeights.scale}/${partWeights.scale}`;

/**
 * Below these a statement is a plain fact. A wrong status or rejection keeps an outdated note
 * current, so those need more. The first that is reached counts.
 */
export const GATES = { rejection: 0.55, status: 0.7, rule: 0.5, decision: 0.3 };

/** How many statements before or after its plainest one may belong to a rejection. */
const REACH = 4;
/** The first line, as `withProblem` writes it. */
const PROBLEM = /^\s*Problem: .*\r?\n/;
const CACHED = 2_000;

const oddsOf = createClassifier<NoteKind>(kindWeights);
const partOdds = createClassifier<Part | 'other'>(partWeights);
const cache = new Map<string, Statement[]>();

export function gated(odds: Probabilities<NoteKind>): NoteKind {
  const kinds = Object.keys(GATES) as (keyof typeof GATES)[];
  return kinds.find((kind) => odds[kind] >= GATES[kind]) ?? 'fact';
}

/** With `rejects`, the text is known to tell of a rejection, and only its place is looked for. */
export function wordingOf(content: string, rejects = false): readonly Statement[] {
  const key = `${Number(rejects)}${content}`;
  const statements = cache.get(key) ?? classified(content, rejects);
  cache.delete(key);
  cache.set(key, statements);
  if (cache.size > CACHED) cache.delete(cache.keys().next().value!);
  return statements;
}

function classified(content: string, rejects: boolean): Statement[] {
  const statements = statementsIn(content).map((span): Statement => {
    const text = textOf(content, span);
    const odds = oddsOf(text);
    return { text, start: span.start, kind: gated(odds), odds };
  });
  // "Tested a queue" and "Removed after a week" are each too little, and enough together.
  statements.forEach((statement, at) => {
    const near = statements.slice(Math.max(0, at - 2), at + 3).map(({ odds }) => odds.rejection);
    const together = 1 - near.reduce((none, own) => none * (1 - own), 1);
    const own = statement.odds.rejection;
    if (own === Math.max(...near) && own >= GATES.rejection / 2 && together >= GATES.rejection)
      statement.kind = 'rejection';
  });
  const problem = statements.filter(
    ({ start }) => start < (PROBLEM.exec(content)?.[0].length ?? 0),
  );
  const rest = statements.slice(problem.length);
  if (rejects && rest.length > 0 && rest.every(({ kind }) => kind !== 'rejection'))
    rest.reduce((a, b) => (b.odds.rejection > a.odds.rejection ? b : a)).kind = 'rejection';

  rest.forEach((statement, at) => {
    const items = itemsAfter(content, rest, at);
    if (statement.kind === 'rule')
      for (const item of items) if (item.kind === 'fact') item.kind = 'rule';
    if (statement.kind !== 'rejection' || statement.part) return;
    if (items.length === 0) return gather(rest, at);
    for (const one of [statement, ...items]) join(one, 'whole', at);
  });
  const first = rest.find(({ part }) => part)?.rejection;
  for (const statement of problem) {
    statement.kind = 'fact';
    if (first !== undefined) join(statement, 'problem', first);
  }
  return statements;
}

const STARTS_ITEM = /\n[ \t]*(?:[-*+•]|\d{1,3}[.)])[ \t]/;

/** The list that a heading or a lead-in such as "Never do this:" opens. */
export function itemsAfter<S extends Quote>(content: string, all: readonly S[], at: number): S[] {
  if (!isHeading(all[at]!.text)) return [];
  const items: S[] = [];
  for (let next = at + 1; next < all.length && !isHeading(all[next]!.text); next++) {
    const { start, text } = all[next - 1]!;
    const gap = content.slice(start + text.length, all[next]!.start);
    if (!STARTS_ITEM.test(gap) && (items.length === 0 || gap.includes('\n'))) break;
    items.push(all[next]!);
  }
  return items;
}

function join(statement: Statement, part: Part, rejection: number): void {
  Object.assign(statement, { part, rejection });
  // A problem can be solved later, and is then outdated like any fact.
  if (part !== 'problem') statement.kind = 'rejection';
}

/** "It filed two returns twice" is a plain fact, unless it follows what was tried. */
function gather(statements: Statement[], at: number): void {
  const own = { ...partOdds(statements[at]!.text, 'alone'), problem: 0, other: 0 };
  join(statements[at]!, likeliest(own) as Part, at);
  for (const step of [-1, 1]) {
    for (let next = at + step; Math.abs(next - at) <= REACH; next += step) {
      const statement = statements[next];
      if (!statement || statement.part) break;
      const beside = statements[next - step]!.part!;
      const part = likeliest(
        partOdds(statement.text, `${step < 0 ? 'before' : 'after'} ${beside}`),
      );
      const isAnother = step > 0 && statement.kind === 'rejection' && startsAnother(beside, part);
      if (part === 'other' || isAnother) break;
      join(statement, part, at);
    }
  }
  // Something was tried, and a note says that before it gives the reason.
  const told = statements.filter(({ rejection, part }) => rejection === at && part !== 'problem');
  if (!told.some(({ part }) => part === 'tried' || part === 'whole'))
    told[0]!.part = told.length > 1 ? 'tried' : 'whole';
}

const startsAnother = (before: Part, part: Part | 'other'): boolean =>
  (part === 'tried' || part === 'whole') && (before === 'why' || before === 'whole');
