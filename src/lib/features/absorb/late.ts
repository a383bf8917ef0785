/** Facts that were stored before the judge was there. Only the machine that took one judges it. */
import type { Origin } from '../../store/log/change-log';
import { allOf, awaitingJudge, CURRENT, type Where } from '../../store/queries/conditions';
import { IN_LOG_ORDER } from '../../store/queries/orders';
import { isCurrentMemory, type Memory } from '../../model/memory';
import type { Store } from '../../store/store';
import { decide } from './decide';
import { enact } from './enact';
import { NO_JUDGE } from './plan';

function waiting({ log }: Store): Where {
  return allOf(awaitingJudge(log.machine, log.replica), CURRENT);
}

export function unjudgedUids(store: Store): string[] {
  return store.present.pluck('uid', waiting(store));
}

/**
 * Judges the oldest waiting fact. False when there is none, or it cannot be done now.
 * `origin` gives null once this replica may no longer decide.
 */
export async function judgeOneLate(store: Store, origin: () => Origin | null): Promise<boolean> {
  const [memory] = store.present.select(waiting(store), { order: IN_LOG_ORDER, limit: 1 });
  const embedded = memory && store.embeddings.stored(memory.textId);
  if (!memory || !embedded || !origin()) return false;

  return decide(store, memory, embedded, { stored: memory }, (plan) => {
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
