/** Facts that were stored before the judge was there. Only the machine that took one judges it. */
import { where } from '../../store/db/sql';
import type { Origin } from '../../store/log/change-log';
import { allOf, type Where } from '../../store/queries/conditions';
import { isCurrentMemory, type Memory } from '../../model/memory';
import { isCurrent } from '../../store/state/tables';
import type { Store } from '../../store/store';
import { decide } from './decide';
import { enact } from './enact';
import { NO_JUDGE } from './plan';

function waiting({ log }: Store): Where {
  return allOf(where('m.unjudged IN (?, ?)', log.machine, log.replica), where(isCurrent('m')));
}

export function unjudgedUids(store: Store): string[] {
  const { sql, values } = waiting(store);
  return store.db.column<string>(`SELECT uid FROM memories m WHERE ${sql}`, ...values);
}

/**
 * Judges the oldest waiting fact. False when there is none, or it cannot be done now.
 * `origin` gives null once this replica may no longer decide.
 */
export async function judgeOneLate(store: Store, origin: () => Origin | null): Promise<boolean> {
  const [memory] = store.present.select(waiting(store), 'ORDER BY m.hlc, m.number LIMIT 1');
  const embedded = memory && store.embeddings.stored(memory.textId);
  if (!memory || !embedded || !origin()) return false;

  return decide(store, memory, { text: memory.content, embedded }, { stored: memory }, (plan) => {
    const from = origin();
    if (plan.judge === NO_JUDGE || !from) return false;
    if (stillWaits(store, memory))
      store.log.write(from, (tx) => void enact(store, tx, memory, plan, memory.uid));
    return true;
  });
}

function stillWaits(store: Store, { uid, content }: Memory): boolean {
  const memory = store.present.byUid(uid);
  return memory?.content === content && memory.unjudged !== null && isCurrentMemory(memory);
}
