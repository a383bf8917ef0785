/**
 * What two devices did unaware of each other, and no merge can decide. A device compares what it
 * received with what it wrote itself, so one of the two authors always finds it, and raises a doubt.
 */
import type { Database } from '../../store/db/database';
import { isDocumentPart } from '../../model/documents';
import type { Origin } from '../../store/log/change-log';
import type { Doubt } from '../../model/payloads';
import type { Memory } from '../../model/memory';
import { isCurrent } from '../../store/state/tables';
import type { Store } from '../../store/store';

type Pair = [theirs: string, ours: string];

const CURSOR = 'sync-compared';
export const RECEIVED = `head ->> '$.local.received'`;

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

/** SQL: this machine made a change to `uid` that meets the condition on `own`. */
function madeHere(uid: string, condition: string): string {
  return `EXISTS (SELECT 1 FROM change_uids u JOIN changes own ON own.id = u.change
    JOIN batches ob ON ob.id = own.batch
    WHERE u.uid = ${uid} AND own.uids ->> 0 = ${uid} AND ob.${RECEIVED} IS NULL AND ${condition})`;
}

const CREATES = `own.payload ->> 'kind' = 'create'`;

export function isOwn(db: Database, uid: string): boolean {
  return Boolean(db.value(`SELECT ${madeHere('?1', CREATES)}`, uid));
}

/** The older first, in the same order on every device, so that two which ask put the same question. */
export function inOrder(a: Memory, b: Memory): [Memory, Memory] {
  return a.hlc < b.hlc || (a.hlc === b.hlc && a.uid < b.uid) ? [a, b] : [b, a];
}

/** Whether any link, doubt or decision ever named both. */
export function wereCompared(db: Database, a: string, b: string): boolean {
  const found = db.value(
    'SELECT 1 FROM change_uids a JOIN change_uids b ON b.uid = ?2 AND b.change = a.change WHERE a.uid = ?1',
    a,
    b,
  );
  return found !== undefined;
}

const ARRIVED = `batches b CROSS JOIN changes c ON c.batch = b.id AND b.id > ? AND b.${RECEIVED}`;

function sameTexts(db: Database, after: number): Pair[] {
  return db.json<Pair[]>(
    `SELECT json_group_array(json_array(theirs, ours)) FROM (
       SELECT m.uid AS theirs, min(o.uid) AS ours FROM ${ARRIVED}
       CROSS JOIN memories m ON m.uid = c.uids ->> 0 CROSS JOIN texts t ON t.id = m.text_id
       CROSS JOIN texts ot ON ot.fingerprint = t.fingerprint AND ot.uid <> m.uid
       CROSS JOIN memories o ON o.text_id = ot.id
       WHERE c.payload ->> 'kind' = 'create' AND o.project = m.project
         AND o.metadata ->> 'type' IS m.metadata ->> 'type' AND m.metadata ->> 'type' IS NOT 'section'
         AND ${isCurrent('m')} AND ${isCurrent('o')}
         AND ${madeHere('o.uid', CREATES)}
       GROUP BY m.uid)`,
    after,
  );
}

function twoSuccessors({ db, present }: Store, after: number): Pair[] {
  return db
    .json<Pair[]>(
      `SELECT json_group_array(json_array(l.target, o.target)) FROM ${ARRIVED}
       CROSS JOIN lineage l ON l.source = c.uids ->> 0 AND l.target = c.uids ->> 1 AND l.type = 'superseded_by'
       CROSS JOIN lineage o ON o.source = l.source AND o.target <> l.target AND o.type = 'superseded_by'
       WHERE ${madeHere('o.source', 'own.uids ->> 1 = o.target')}`,
      after,
    )
    .flatMap((pair): Pair[] => {
      const [theirs, ours] = pair.map((uid) => present.chains.heads(uid)[0]);
      return theirs && ours && theirs !== ours ? [[theirs, ours]] : [];
    });
}

/** Whether a doubt or a verdict was ever recorded for the two. Nobody is asked twice. */
function wereAsked(db: Database, [theirs, ours]: Pair): boolean {
  const found = db.value(
    `SELECT 1 FROM change_uids a JOIN change_uids b ON b.uid = ?2 AND b.change = a.change
     JOIN changes c ON c.id = a.change
     WHERE a.uid = ?1 AND (payload ->> 'kind' = 'doubt' OR payload ->> '$.decision.action' = 'settled')`,
    theirs,
    ours,
  );
  return found !== undefined;
}

/** Puts the conflicts among the batches received since the last call in the review inbox. */
export function raiseConflicts(store: Store, origin: Origin): boolean {
  const { db, present, log } = store;
  const after = Number(db.meta(CURSOR) ?? 0);
  const last = db.value<number>('SELECT max(id) FROM batches') ?? 0;
  if (last === after) return false;

  const found = new Map<string, { newer: string; older: string; doubt: Doubt }>();
  const note = (pair: Pair, doubt: Doubt): void => {
    const [older, newer] = inOrder(...(present.byUids(pair) as [Memory, Memory]));
    if (isDocumentPart(older) || isDocumentPart(newer) || wereAsked(db, pair)) return;
    found.set(newer.uid + older.uid, { newer: newer.uid, older: older.uid, doubt });
  };
  for (const pair of twoSuccessors(store, after)) note(pair, TWO_SUCCESSORS);
  for (const pair of sameTexts(db, after)) note(pair, SAME_FACT);

  if (found.size > 0) {
    log.write(origin, (tx) => {
      for (const { newer, older, doubt } of found.values()) tx.setDoubt(newer, older, doubt);
    });
  }
  db.setMeta(CURSOR, String(last));
  return found.size > 0;
}
