import type { Draft } from '../../model/payloads';
import type { Transaction } from '../../store/log/transaction';
import type { Memory } from '../../model/memory';
import type { Snapshot } from '../../store/state/snapshot';
import type { Store } from '../../store/store';
import { NO_JUDGE, outcomeOf, reasonOf, type Plan } from './plan';

const EDGES = { contradict: 'contradicts', link: 'related_to' } as const;

/**
 * Writes a plan. `storedUid` is the fact's memory when it is judged late.
 * A skipped fact gets a uid too, under which an undo creates it.
 */
export function enact(
  store: Store,
  tx: Transaction,
  fact: Draft,
  plan: Plan,
  storedUid?: string,
): { uid: string; decision: string } {
  const { present } = store;
  const { action, label } = outcomeOf(plan);
  const uid = storedUid ?? tx.newUid();
  const targets = plan.steps.map(({ match }) => ({
    uid: match.uid,
    before: present.relation(uid, match.uid),
  }));

  if (storedUid) tx.set(uid, 'unjudged', null);
  else if (action !== 'skipped') {
    tx.create(fact, { uid, unjudged: plan.judge === NO_JUDGE ? store.log.machine : undefined });
  }

  for (const { match, act, doubt } of plan.steps) {
    if (act === 'skip') {
      if (storedUid) tx.set(uid, 'sameAs', match.uid);
      continue;
    }
    if (act === 'supersede') supersede(present, tx, uid, match.uid);
    // A link that someone made while the fact waited for the judge says more than "related".
    else if (act !== 'link' || !present.relation(uid, match.uid).forward)
      tx.connect(uid, match.uid, EDGES[act]);
    if (doubt) tx.setDoubt(uid, match.uid, doubt);
  }

  for (const { match, confidence, reason } of plan.outdated ?? []) {
    const [newer, older] = present.byUids([plan.steps[0]!.match.uid, match.uid]) as [
      Memory,
      Memory,
    ];
    const open = newer.hlc > older.hlc && !present.relation(newer.uid, older.uid).doubt;
    if (open) tx.setDoubt(newer.uid, older.uid, { suspected: 'update', confidence, reason });
  }

  const decision = tx.decide(uid, {
    project: fact.project,
    action,
    label,
    confidence: plan.confidence,
    reason: reasonOf(plan),
    judge: plan.judge,
    targets,
    skipped: action === 'skipped' && !storedUid ? fact : undefined,
  });
  return { uid, decision };
}

/** What the old version may have replaced, the new one may have replaced too. */
export function supersede(present: Snapshot, tx: Transaction, newer: string, older: string): void {
  const inherited = present
    .doubtsAbout(older)
    .filter((doubt) => doubt.newer === older && doubt.older !== newer);
  tx.connect(newer, older, 'supersedes');
  for (const { older: uid, confidence } of inherited) {
    if (present.relation(newer, uid).doubt) continue;
    const reason = 'it replaced a memory that may have replaced this one';
    tx.setDoubt(newer, uid, { suspected: 'update', confidence, reason });
  }
}
