/** Takes a decision back. No text is lost by that: a fact that was simply stored goes to the trash. */
import { fold, type Folded } from '../../model/fold';
import { isClosed } from '../../model/items';
import { MemoraError } from '../../shared/errors';
import type { Transaction } from '../../store/log/transaction';
import type { DecisionRow } from '../../store/rows';
import type { Store } from '../../store/store';
import { unmark } from '../absorb/marks';

export function undo(store: Store, tx: Transaction, row: DecisionRow): void {
  if (row.undone)
    throw refusal(`decision ${row.decision.id} has been undone already.`).plainly(
      'That has been undone already.',
    );
  assertUndoable(store, row);
  revert(store, tx, row);
}

export function revert(store: Store, tx: Transaction, row: DecisionRow): void {
  const { present } = store;
  const { uid, decision } = row;
  if (decision.skipped) tx.create({ ...decision.skipped, project: row.project }, { uid });
  if (decision.action === 'created') tx.trash(uid, 'undone');
  for (const { uid: target, before } of decision.targets) {
    if (present.byUid(uid)?.sameAs === target) tx.set(uid, 'sameAs', null);
    if (present.byUid(target)?.sameAs === uid) tx.set(target, 'sameAs', null);
    tx.setRelation(uid, target, before);
    const { gained, gainedKind } = decision;
    const metadata = present.byUid(target)?.metadata;
    if (gainedKind && metadata?.kind === gainedKind)
      tx.setMetadata(target, { ...metadata, kind: null });
    if (gained)
      tx.setTags(
        target,
        present.byUid(target)!.tags.filter((tag) => !gained.includes(tag)),
      );
  }
  unmark(tx, decision.marked ?? []);
  for (const item of present.byUids(decision.closed ?? [])) {
    const earlier = store.history.entries(item.uid).filter(({ hlc }) => hlc < row.hlc);
    const status = fold(earlier).memory?.metadata.status ?? 'open';
    if (isClosed(item.metadata))
      tx.setMetadata(item.uid, { ...item.metadata, status, closed_reason: null });
  }
  tx.markUndone(uid, decision.id);
}

function refusal(message: string): MemoraError {
  return new MemoraError('invalid_input', `undo: ${message}`);
}

/** An undo must not overwrite what was decided about the same memories since. */
export function assertUndoable(
  { decisions, history, present }: Store,
  { uid, hlc, decision }: DecisionRow,
): void {
  const changed = (from: string, to: string): boolean => {
    const toward = ({ links, lineage, doubts, marks, memory }: Folded): string =>
      JSON.stringify([
        [links, lineage, doubts].map((held) => held.get(to)),
        memory?.sameAs === to,
        [...marks.values()]
          .filter(({ by, standing }) => by === to && standing === 'outdated')
          .map(({ text }) => text)
          .sort(),
      ]);
    const entries = history.entries(from);
    return toward(fold(entries.filter((entry) => entry.hlc <= hlc))) !== toward(fold(entries));
  };
  const pairs = [
    ...decision.targets.map((target) => [uid, target.uid] as const),
    ...new Map(
      decision.marked?.map(({ by, uid }) => [`${by} ${uid}`, [by, uid] as const]),
    ).values(),
  ];
  const overruled = pairs.find(([a, b]) => changed(a, b) || changed(b, a));
  const later = decisions.after(hlc, uid);
  // A fact that was skipped as a repeat of this one lives on in it alone.
  const repeat = decision.action === 'created' && later.find((row) => row.decision.skipped);
  if (!overruled && !repeat) return;

  const names = present.byUids([...(overruled ?? [uid])]).map(({ number }) => `#${number}`);
  const since =
    repeat || later.find((row) => overruled!.every((end) => JSON.stringify(row).includes(end)));
  throw refusal(
    since
      ? `a later decision concerns ${names.join(' and ')} too. Undo that first: ${since.decision.id}.`
      : `the link between ${names.join(' and ')} has been changed since. Say how they stand instead.`,
  ).plainly(
    `That cannot be undone, as something later concerns ${names.join(' and ')} too. Undo that in the timeline first.`,
  );
}
