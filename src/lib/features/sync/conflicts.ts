/**
 * What two devices did unaware of each other, and no merge can decide. A device compares what it
 * received with what it wrote itself, so one of the two authors always finds it, and raises a doubt.
 */
import { isDocumentPart } from '../../model/documents';
import type { Origin } from '../../store/log/change-log';
import type { Doubt } from '../../model/payloads';
import type { Memory } from '../../model/memory';
import { holdTogether } from '../../model/rule-lines';
import type { Meeting } from '../../store/rows';
import type { Store } from '../../store/store';
import { strayVersions } from '../documents/versions';

const SAME_FACT: Doubt = {
  suspected: 'duplicate',
  confidence: 1,
  reason: 'the same text was stored on two devices',
};
const TWO_SUCCESSORS: Doubt = {
  suspected: 'update',
  confidence: 0.5,
  reason: 'two devices replaced the same memory, each with one of these',
};

/** The older first, in the same order on every device, so that two which ask put the same question. */
export function inOrder(a: Memory, b: Memory): [Memory, Memory] {
  return a.hlc < b.hlc || (a.hlc === b.hlc && a.uid < b.uid) ? [a, b] : [b, a];
}

function twoSuccessors({ replication, present }: Store, after: number): Meeting[] {
  return replication.twoSuccessors(after).flatMap((pair): Meeting[] => {
    const [theirs, ours] = pair.map((uid) => present.chains.heads(uid)[0]);
    return theirs && ours && theirs !== ours ? [[theirs, ours]] : [];
  });
}

/** Puts the conflicts among the batches received since the last call up for review. */
export function raiseConflicts(store: Store, origin: Origin): boolean {
  const { replication, present, log } = store;
  const after = store.local('sync-compared') ?? 0;
  const last = replication.lastBatch();
  if (last === after) return false;

  const found = new Map<string, { newer: string; older: string; doubt: Doubt }>();
  const note = (pair: Meeting, doubt: Doubt): void => {
    const [older, newer] = inOrder(...present.pair(...pair));
    if (holdTogether(newer, older)) return;
    // Nobody is asked twice.
    if (isDocumentPart(older) || isDocumentPart(newer) || replication.wereAsked(pair)) return;
    found.set(newer.uid + older.uid, { newer: newer.uid, older: older.uid, doubt });
  };
  for (const pair of twoSuccessors(store, after)) note(pair, TWO_SUCCESSORS);
  for (const pair of replication.sameTexts(after)) note(pair, SAME_FACT);

  // A document needs no question: every device takes the same version for its newest.
  const strays = replication
    .arrivedDocuments(after)
    .flatMap(({ key, project }) => strayVersions(store, key, project));

  const any = found.size + strays.length > 0;
  if (any) {
    log.write(origin, (tx) => {
      for (const [newest, stray] of strays) tx.connect(newest, stray, 'supersedes');
      for (const { newer, older, doubt } of found.values()) tx.setDoubt(newer, older, doubt);
    });
  }
  store.setLocal('sync-compared', last);
  return any;
}
