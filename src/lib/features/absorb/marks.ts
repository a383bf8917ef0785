/** Reads and writes the standing of statements. A long note may have hundreds, so it takes many at once. */
import type { Quote, Standing } from '../../model/lineage';
import type { Decision } from '../../model/payloads';
import { groupBy } from '../../shared/group';
import type { Transaction } from '../../store/log/transaction';
import type { Snapshot } from '../../store/state/snapshot';

export type Marked = NonNullable<Decision['marked']>[number];

/** How the statements of a memory stand now, each by the later memory and its words. */
export function standingsOn(
  present: Snapshot,
  uid: string,
): (by: string, quote: Quote) => Standing | null {
  const held = new Map(present.marksOn(uid).map((one) => [`${one.by} ${one.text}`, one.standing]));
  return (by, { text }) => held.get(`${by} ${text}`) ?? null;
}

/** Marks statements of `uid`, and gives what an undo needs. */
export function mark(
  present: Snapshot,
  tx: Transaction,
  uid: string,
  by: string,
  quotes: Quote[],
  standing: Standing,
): Marked[] {
  const standingOf = standingsOn(present, uid);
  tx.mark(
    uid,
    quotes.map((quote) => ({ ...quote, by, standing })),
  );
  return quotes.map(({ text, start }) => ({
    uid,
    by,
    text,
    start,
    before: standingOf(by, { text, start }),
  }));
}

export function unmark(tx: Transaction, marked: Marked[]): void {
  for (const [uid, own] of groupBy(marked.toReversed(), ({ uid }) => uid))
    tx.mark(
      uid,
      own.map((one) => ({ ...one, standing: one.before })),
    );
}

/** Those of a decision's marks that have this standing now. */
export function withStanding(present: Snapshot, marked: Marked[], standing: Standing): Marked[] {
  return [...groupBy(marked, ({ uid }) => uid)].flatMap(([uid, own]) => {
    const standingOf = standingsOn(present, uid);
    return own.filter((one) => standingOf(one.by, one) === standing);
  });
}
