/** A person's verdicts on any number of pairs, and their undo. */
import { isCurrentMemory, type Memory } from '../../model/memory';
import { MemoraError } from '../../shared/errors';
import type { Call } from '../call';
import { merge, unmerge } from '../tidy/merge';
import { isPossible, seenOf, type Answer } from './questions';
import { settle } from './settle';
import { assertUndoable, revert } from './undo';

interface Verdict {
  key: string;
  seen: string;
  answer: Answer;
}

/**
 * One transaction. It passes over a pair that has changed since it was shown, or that an earlier of
 * these verdicts has left nothing to say about.
 */
export function answerAll(
  call: Call,
  verdicts: Verdict[],
): { decisions: string[]; settled: string[] } {
  const { present } = call.store;
  const endsOf = ({ key }: Verdict): Memory[] => present.byUids(key.split(' '));
  // The oldest first, so that three versions of a fact become one chain.
  const unchanged = verdicts
    .flatMap((verdict) => {
      const [older, newer] = endsOf(verdict);
      return older && newer && seenOf(older, newer) === verdict.seen
        ? [{ verdict, older, newer }]
        : [];
    })
    .sort((a, b) => a.newer.hlc - b.newer.hlc || b.older.hlc - a.older.hlc);

  return call.write((tx) => {
    const [decisions, settled]: [string[], string[]] = [[], []];
    for (const { verdict } of unchanged) {
      const [older, newer] = endsOf(verdict) as [Memory, Memory];
      const { answer, key } = verdict;
      if (![older, newer].every(isCurrentMemory) || !isPossible(present, older, newer, answer))
        continue;
      settled.push(key);
      decisions.push(
        answer === 'merge'
          ? merge(present, tx, newer, older, 'append')
          : settle(present, tx, newer, older, answer),
      );
    }
    if (settled.length > 0) return { decisions, settled };
    const which = verdicts.length > 1 ? 'These pairs have' : 'This pair has';
    throw new MemoraError(
      'stale',
      `${which} changed meanwhile, so nothing was settled. Look again.`,
    );
  });
}

/** Takes back all of the decisions, or none. `whole` is false if a joined text was edited, and so stays. */
export function undoDecisions(call: Call, ids: string[]): { whole: boolean } {
  const { store } = call;
  const rows = ids.flatMap((id) => store.decisions.byId(id) ?? []).filter(({ undone }) => !undone);
  if (rows.length === 0) throw new MemoraError('not_found', 'There is nothing left to undo.');
  for (const row of rows) assertUndoable(store, row);
  return call.write((tx) => {
    const restored = rows.toReversed().map((row) => {
      revert(store, tx, row);
      return !row.decision.merge || unmerge(store, tx, row.uid, row.decision.merge);
    });
    return { whole: restored.every(Boolean) };
  });
}
