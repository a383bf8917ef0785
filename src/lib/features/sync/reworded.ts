/** Facts that another device absorbed in other words than this one did. It takes the judge to see them. */
import { compare } from '../../judge/compare';
import { partsOf } from '../../judge/windows';
import { planJudged, type Step } from '../absorb/plan';
import { isDocumentPart } from '../../model/documents';
import type { Origin } from '../../store/log/change-log';
import type { Doubt } from '../../model/payloads';
import { isCurrentMemory, type Memory } from '../../model/memory';
import type { Store } from '../../store/store';
import { inOrder } from './conflicts';

/** One round does this much, and leaves the rest of a backlog to the next ones. */
const LOOKED_AT = 500;
const JUDGED = 10;
const NEAR = 0.6;
const NEAREST = 3;

/** This machine's own memories that are near a fact, and were never compared with it. */
async function strangers(store: Store, fact: Memory): Promise<Memory[] | null> {
  const { embeddings, present } = store;
  const embedded = embeddings.stored(fact.textId) ?? (await embeddings.embed(fact.content));
  if (!embedded) return null;
  const similarities = embeddings.similarities(embedded);
  const near: number[] = [];
  similarities.forEach((cosine, id) => cosine >= NEAR && id !== fact.textId && near.push(id));
  return near
    .sort((a, b) => similarities[b]! - similarities[a]!)
    .slice(0, NEAREST)
    .flatMap((textId) => present.byText(textId) ?? [])
    .filter(
      (other) =>
        isCurrentMemory(other) &&
        other.project === fact.project &&
        !isDocumentPart(other) &&
        store.replication.isOwn(other.uid) &&
        !store.replication.wereCompared(fact.uid, other.uid),
    );
}

/** Raises doubts, and decides nothing. What waits for a model is taken up in a later round. */
export async function raiseReworded(store: Store, origin: () => Origin): Promise<boolean> {
  const { replication, present, log } = store;
  const last = replication.lastBatch();
  const arrived = replication.absorbedElsewhere(store.local('sync-judged') ?? 0, LOOKED_AT);
  const hasOwn = arrived.length > 0 && replication.hasOwnChanges();
  let upTo = hasOwn && arrived.length === LOOKED_AT ? arrived.at(-1)!.id : last;
  let [judged, raised] = [0, false];

  for (const { id, uid } of hasOwn ? arrived : []) {
    const fact = present.byUid(uid);
    if (!fact || !isCurrentMemory(fact)) continue;
    const others = await strangers(store, fact);
    if (others?.length === 0) continue;
    const doubts = others && judged++ < JUDGED && (await doubtsAbout(store, fact, others));
    if (!doubts) {
      upTo = id - 1;
      break;
    }
    // Either may have been purged, or ruled on, while the judge was thinking.
    const standing = doubts.filter(
      ({ newer, older }) =>
        present.byUids([newer, older]).length === 2 &&
        !store.replication.wereCompared(newer, older),
    );
    if (standing.length === 0) continue;
    log.write(origin(), (tx) => {
      for (const { newer, older, doubt } of standing) tx.setDoubt(newer, older, doubt);
    });
    raised = true;
  }
  store.setLocal('sync-judged', upTo);
  return raised;
}

async function doubtsAbout(
  store: Store,
  fact: Memory,
  others: Memory[],
): Promise<{ newer: string; older: string; doubt: Doubt }[] | null> {
  const judge = await store.models.judge();
  if (!judge) return null;
  const doubts = [];
  for (const other of others) {
    const [older, newer] = inOrder(fact, other);
    const part = partsOf(newer.content)?.[0];
    const compared = await compare(judge, newer.content, older, part).catch(() => null);
    if (!compared) return null;
    const [step] = planJudged(newer, [compared], judge.card).steps;
    const doubt = step && doubtFor(step);
    if (!doubt) continue;
    const reason = `${doubt.reason}; stored on two devices`;
    doubts.push({ newer: newer.uid, older: older.uid, doubt: { ...doubt, reason } });
  }
  return doubts;
}

/** What absorb would have done, as a question. */
function doubtFor({ act, confidence, reason, quotes, doubt }: Step): Doubt | undefined {
  if (act === 'skip') return { suspected: 'duplicate', confidence, reason: 'may only repeat it' };
  if (act !== 'supersede' && act !== 'outdate') return doubt;
  return { suspected: 'update', confidence, reason, statement: quotes?.[0] };
}
