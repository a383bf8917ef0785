/** A caller's word on statements: which are outdated, and which hold. */
import { isClosed, isWork } from '../../model/items';
import { spanOf, type Quote } from '../../model/lineage';
import type { Memory } from '../../model/memory';
import { invalid } from '../../shared/errors';
import type { Transaction } from '../../store/log/transaction';
import type { Snapshot } from '../../store/state/snapshot';
import { overlaps } from '../../text/spans';
import { mark, type Marked } from '../absorb/enact';
import { findQuote, type Named } from '../absorb/quotes';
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
  const retired: Settled['retired'] = [];
  const closed: Memory[] = [];

  for (const [place, ruled] of rulings.outdated.entries()) {
    const argument = `outdated[${place}]`;
    const older = present.require(ruled.id, argument, 'invalid_input');
    if (isWork(older.metadata) && ruled.text === undefined) {
      if (isClosed(older.metadata)) continue;
      tx.setMetadata(older.uid, { ...older.metadata, status: 'closed', closed_reason: 'complete' });
      closed.push(older);
      continue;
    }
    for (const { by, ...quote } of outdatedQuotes(
      present,
      older,
      ruled,
      rulings.memory,
      argument,
    )) {
      const newer = present.byUid(by)!;
      if (by === older.uid)
        throw invalid(argument, 'must be another memory than the one that replaces it.');
      checkSupersedes(present, newer, older, argument);
      for (const other of marksAt(present, older, quote))
        if (other.standing === 'suspected' && other.by === by && other.text !== quote.text)
          marked.push(mark(present, tx, older.uid, by, other, 'holds'));
      marked.push(mark(present, tx, older.uid, by, quote, 'outdated'));
      retired.push({ id: older.number, text: quote.text });
    }
  }

  for (const [place, ruled] of rulings.holds.entries()) {
    const argument = `holds[${place}]`;
    const older = present.require(ruled.id, argument, 'invalid_input');
    const newer = successorOf(present, ruled, rulings.memory, argument);
    const quote = ruled.text === undefined ? undefined : findQuote(older, ruled.text, argument);
    const named = marksAt(present, older, quote).filter(
      // Without its words, a statement that is outdated already is not meant.
      ({ by, standing }) =>
        (!newer || by === newer.uid) && (quote ? standing !== 'holds' : standing === 'suspected'),
    );
    for (const held of named) marked.push(mark(present, tx, older.uid, held.by, held, 'holds'));
  }

  const owner = rulings.memory ?? present.byUid(marked[0]?.by ?? '') ?? closed[0];
  if (!owner) throw invalid('holds', 'names no statement that is suspected or outdated.');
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

function marksAt(
  present: Snapshot,
  { uid }: Memory,
  quote?: Quote,
): ReturnType<Snapshot['marksOn']> {
  return present.marksOn(uid).filter((held) => !quote || overlaps(spanOf(held), spanOf(quote)));
}

function successorOf(
  present: Snapshot,
  { by }: Ruled,
  usual: Memory | undefined,
  argument: string,
): Memory | undefined {
  return by === undefined ? usual : present.require(by, `${argument}.by`, 'invalid_input');
}

/** An id alone means the statements of that memory that were suspected. */
function outdatedQuotes(
  present: Snapshot,
  older: Memory,
  ruled: Ruled,
  usual: Memory | undefined,
  argument: string,
): (Quote & { by: string })[] {
  const newer = successorOf(present, ruled, usual, argument);
  const quote = ruled.text === undefined ? undefined : findQuote(older, ruled.text, argument);
  if (quote && newer) return [{ ...quote, by: newer.uid }];

  const marks = marksAt(present, older, quote).filter(({ by }) => !newer || by === newer.uid);
  const suspects = marks.filter(({ standing }) => standing === 'suspected');
  const raisers = new Set(suspects.map(({ by }) => by));
  if (raisers.size === 1) return quote ? [{ ...quote, by: suspects[0]!.by }] : suspects;
  if (!newer)
    throw invalid(
      'memory_id',
      `is required: the memory that replaces the words of #${older.number}.`,
    );
  if (marks.some(({ standing }) => standing === 'outdated')) return [];
  throw invalid(
    argument,
    `#${newer.number} has no suspect in #${older.number}. Give its words, as {id:${older.number},text:"…"}.`,
  );
}
