/** Tells the kind of a memory and of its statements: by what was given, and else by their wording. */
import { caseless } from '../text/comparable';
import { without } from '../text/spans';
import { isHeading } from '../text/statements';
import { isNoteKind, typedKind, type Kind, type NoteKind } from './kinds';
import { spanOf, type Quote, type Worded } from './lineage';
import type { Draft } from './payloads';
import { wordingOf, type Statement } from './wording';

export type { Statement };

export type Kinded = Pick<Draft, 'content' | 'tags' | 'metadata'> &
  Partial<Worded> & { pinned?: boolean };

/** Tags and values of `metadata.type` that name a kind. The first that fits counts. */
const MARKS: [NoteKind, RegExp][] = [
  ['rejection', /^(?:reject(?:ed(?:-approach)?|ion)|abandoned|dead-end)$/],
  ['status', /^status$/],
  ['rule', /^(?:rules?|preferences?|conventions?|feedback|user)$/],
  ['decision', /^(?:decisions?|adr)$/],
];

/** A statement that is less likely a status than this says something that lasts. */
const PASSING = 0.1;
/** From here a rejection is safe from the judge. */
const LASTING = 0.7;

function markedKind({ tags, metadata }: Kinded): NoteKind | undefined {
  if (metadata.status === 'rejected') return 'rejection';
  const marks = [...tags, metadata.type, metadata.kind].flatMap((mark) =>
    typeof mark === 'string' ? caseless(mark).replace(/^memora\//, '') : [],
  );
  return MARKS.find(([, mark]) => marks.some((own) => mark.test(own)))?.[0];
}

/** The kind that someone gave a note, as `kind`, by a tag or by pinning it. */
export function givenKind(memory: Kinded): NoteKind | undefined {
  const { kind } = memory.metadata;
  const given = isNoteKind(kind) ? kind : markedKind(memory);
  return memory.pinned && given !== 'rejection' ? 'rule' : given;
}

/** The statements that still hold, with `…` in place of their outdated clauses. */
export function statementsOf(memory: Kinded): Statement[] {
  const { content, outdated = [], superseded, metadata } = memory;
  const given = givenKind(memory);
  const worded = wordingOf(content, given === 'rejection');
  // A tag only adds to the wording, and a decision may name what it was preferred to.
  const keepsRejections =
    !isNoteKind(metadata.kind) ||
    (given === 'decision' && worded.some(({ kind }) => kind !== 'rejection'));
  const holes = superseded ? [] : outdated.map(spanOf);

  return worded.flatMap((statement) => {
    const { start, odds } = statement;
    const own = holes
      .map((hole) => ({ start: Math.max(0, hole.start - start), end: hole.end - start }))
      .filter((hole) => hole.end > 0 && hole.start < statement.text.length);
    const text = own.length > 0 ? without(statement.text, own) : statement.text;
    if (own.length > 0 && !/[\p{L}\p{N}]/u.test(text)) return [];
    // What a rejection says beside itself, such as what is used instead, can go out of date.
    const stands = !given || given === 'rejection' || (statement.part && keepsRejections);
    const kept: Statement = stands ? { ...statement, text } : { text, start, odds, kind: given };
    return kept.kind === given ? { ...kept, odds: { ...odds, [given]: 1 } } : kept;
  });
}

/** The kind of the memory as a whole, and then those of its other statements. */
export function kindsOf(memory: Kinded): Kind[] {
  const typed = typedKind(memory.metadata);
  if (typed !== 'fact') return [typed];
  const statements = statementsOf(memory);
  const given = givenKind(memory);
  const isFirm = isNoteKind(memory.metadata.kind) || given === 'rejection';
  const main = (isFirm ? given : undefined) ?? mainKind(statements);
  return [...new Set([main, ...statements.map(({ kind }) => kind)])];
}

function mainKind(all: Statement[]): NoteKind {
  const claims = all.filter(({ kind, text }) => kind !== 'fact' || !isHeading(text));
  const count = (kind: NoteKind): number => claims.filter((one) => one.kind === kind).length;
  if (count('rejection') > 0) return 'rejection';
  if (claims[0]?.kind === 'rule' || (count('rule') > 0 && 2 * count('rule') >= claims.length))
    return 'rule';
  if (count('decision') > 0) return 'decision';
  // It fades, and must take no lasting fact along.
  const passes = claims.every(({ kind, odds }) => kind === 'status' || odds.status >= PASSING);
  return passes && count('status') > 0 ? 'status' : 'fact';
}

export function kindOf(memory: Kinded): Kind {
  return kindsOf(memory)[0]!;
}

/**
 * The kind that decides what the statement at `words` may retire or be retired by. Nothing retires a
 * rejection, so a doubtful one counts as a fact here.
 */
export function kindAt(memory: Kinded, words: Quote): Kind {
  const statements = typedKind(memory.metadata) === 'fact' ? statementsOf(memory) : [];
  const statement = statements.findLast(({ start }) => start <= words.start);
  if (statement?.kind !== 'rejection') return statement?.kind ?? kindOf(memory);
  const parts = statements.filter(({ rejection }) => rejection === statement.rejection);
  return parts.some(({ odds }) => odds.rejection >= LASTING) ? 'rejection' : 'fact';
}
