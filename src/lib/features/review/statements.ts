/** A caller's word on statements: which are outdated, and which hold. */
import { isClosed, isWork } from '../../model/items';
import { spanOf, type Mark, type Quote } from '../../model/lineage';
import type { Memory } from '../../model/memory';
import { invalid } from '../../shared/errors';
import type { Transaction } from '../../store/log/transaction';
import type { Snapshot } from '../../store/state/snapshot';
import { GAP, overlaps } from '../../text/spans';
import { mark, withStanding, type Marked } from '../absorb/marks';
import { findQuote, inCurrentVersion, type Named } from '../absorb/quotes';
import { checkSupersedes } from '../supersedes';

export interface Ruled extends Named {
  /** The memory that replaces it, where a call speaks of several. */
  by?: number;
}

export interface Rulings {
  /** What replaces the outdated statements, unless they say. */
  memory?: Memory;
  outdated: Ruled[];
  holds: Ruled[];
}

export interface Settled {
  decision: string;
  retired: { id: number; text: string }[];
  closed: number[];
}

export function settleStatements(present: Snapshot, tx: Transaction, rulings: Rulings): Settled {
  const marked: Marked[] = [];
  const closed: Memory[] = [];

  for (const [place, ruled] of rulings.outdated.entries()) {
    const argument = `outdated[${place}]`;
    const older = present.require(ruled.id, argument, 'invalid_input');
    const newer =
      ruled.by === undefined
        ? rulings.memory
        : present.require(ruled.by, `${argument}.by`, 'invalid_input');
    // One TODO may change a statement of another, which is then not done.
    const isSuspect = marksAt(present, older, newer).length > 0;
    if (isWork(older.metadata) && ruled.text === undefined && !isSuspect) {
      if (isClosed(older.metadata)) continue;
      tx.setMetadata(older.uid, { ...older.metadata, status: 'closed', closed_reason: 'complete' });
      closed.push(older);
      continue;
    }
    for (const named of outdatedQuotes(present, older, newer, ruled, argument)) {
      const { by } = named;
      if (by === older.uid)
        throw invalid(argument, 'must be another memory than the one that replaces it.').plainly(
          'A memory cannot replace its own words. Edit it instead.',
        );
      const current = inCurrentVersion(present, older, named);
      const [holder, quote] = current[0].uid === by ? [older, named] : current;
      const successor = present.byUid(by)!;
      checkSupersedes(present, successor, holder, argument);
      const wider = marksAt(present, holder, successor, quote).filter(
        ({ standing, text }) => standing === 'suspected' && text !== quote.text,
      );
      marked.push(
        ...mark(present, tx, holder.uid, by, wider, 'holds'),
        ...mark(present, tx, holder.uid, by, [quote], 'outdated'),
      );
    }
  }

  for (const [place, ruled] of rulings.holds.entries()) {
    const argument = `holds[${place}]`;
    const older = present.require(ruled.id, argument, 'invalid_input');
    const { memory: newer } = rulings;
    const quote = quoteNamed(present, older, ruled, argument);
    const marks = marksAt(present, older, newer, quote);
    // Without its words, a statement that is outdated already is not meant.
    const named = marks.filter(({ standing }) =>
      quote ? standing !== 'holds' : standing === 'suspected',
    );
    const isSettled =
      marks.some(({ standing }) => standing === 'holds') ||
      marked.some(({ uid }) => uid === older.uid);
    if (named.length === 0 && !isSettled) {
      const raiser = newer ? ` by #${newer.number}` : '';
      throw invalid(
        argument,
        `names nothing in #${older.number} that is suspected${quote ? ' or outdated' : ''}${raiser}. ` +
          'To bring an outdated statement back, give its text and no memory_id. An item in Review takes a verdict.',
      ).plainly(`Those words of #${older.number} are not outdated.`);
    }
    for (const held of named)
      marked.push(...mark(present, tx, older.uid, held.by, [held], 'holds'));
  }

  const retired = withStanding(present, marked, 'outdated').map(({ uid, text }) => ({
    id: present.numberOf(uid)!,
    text,
  }));
  const owner = rulings.memory ?? present.byUid(marked[0]?.by ?? '') ?? closed[0];
  if (!owner)
    throw invalid(
      rulings.holds.length > 0 ? 'holds' : 'outdated',
      'names nothing that is open.',
    ).plainly('That has been settled already.');
  const uids = [...new Set([...marked, ...closed].map(({ uid }) => uid))];
  const counts = [
    [retired.length, 'outdated'],
    [marked.length - retired.length, 'kept'],
    [closed.length, 'closed'],
  ].filter(([count]) => count);
  const decision = tx.decide(
    owner.uid,
    {
      project: owner.project,
      action: 'settled',
      label: retired.length > 0 ? 'update' : 'related',
      confidence: 1,
      reason: counts.map((count) => count.join(' ')).join(', ') || 'nothing was open',
      judge: 'caller',
      targets: [],
      marked,
      ...(closed.length > 0 && { closed: closed.map(({ uid }) => uid) }),
    },
    uids,
  );
  return { decision, retired, closed: closed.map(({ number }) => number) };
}

/** The marks on a memory: those of `newer` and at `quote`, where these are given. */
function marksAt(present: Snapshot, older: Memory, newer?: Memory, quote?: Quote): Mark[] {
  return present
    .marksOn(older.uid)
    .filter(({ by }) => !newer || by === newer.uid)
    .filter((held) => !quote || overlaps(spanOf(held), spanOf(quote)));
}

/** Words that a result has quoted, whole or cut with `…`, mean what they meant there. */
function quoteNamed(
  present: Snapshot,
  older: Memory,
  { text }: Ruled,
  argument: string,
): Quote | undefined {
  if (text === undefined) return undefined;
  const [quoted, ...others] = present
    .marksOn(older.uid)
    .filter((held) =>
      text.endsWith(GAP) ? held.text.startsWith(text.slice(0, -1)) : held.text === text,
    );
  return quoted &&
    others.every((other) => other.text === quoted.text && other.start === quoted.start)
    ? { text: quoted.text, start: quoted.start }
    : findQuote(older, text, argument);
}

/** An id alone means the statements of that memory that were suspected. */
function outdatedQuotes(
  present: Snapshot,
  older: Memory,
  newer: Memory | undefined,
  ruled: Ruled,
  argument: string,
): (Quote & { by: string })[] {
  const quote = quoteNamed(present, older, ruled, argument);
  if (quote && newer) return [{ ...quote, by: newer.uid }];

  const marks = marksAt(present, older, newer, quote);
  const suspects = marks.filter(({ standing }) => standing === 'suspected');
  const raisers = new Set(suspects.map(({ by }) => by));
  if (raisers.size === 1) return quote ? [{ ...quote, by: suspects[0]!.by }] : suspects;
  if (!newer)
    throw invalid(
      'memory_id',
      `is required: the memory that replaces the words of #${older.number}.`,
    ).plainly('Choose the memory that replaces these words.');
  if (marks.some(({ standing }) => standing === 'outdated')) return [];
  throw invalid(
    argument,
    `#${newer.number} has no suspect in #${older.number}. Give its words, as {id:${older.number},text:"…"}.`,
  ).plainly(`Choose the words of #${older.number} that are outdated.`);
}
