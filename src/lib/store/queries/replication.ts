/** What sync needs to know of the log: what is to be sent, and what arrived from other devices. */
import { DOCUMENT_ROOT } from '../../model/documents';
import type { Database } from '../db/database';
import { IN_LIST } from '../db/sql';
import { BatchTable } from '../log/batch-table';
import type { Fork, Meeting } from '../rows';
import { isCurrent } from '../state/tables';
import type { Place } from '../../shared/batch';
import { FOUND_PREFIX, STAND_IN_PREFIX } from '../../shared/lost';

const RECEIVED = `head ->> '$.local.received'`;
/** A transaction that was here before, as through an export, is no news. */
const ARRIVED = `batches b CROSS JOIN changes c ON c.batch = b.id AND b.id > ? AND b.${RECEIVED}
  AND NOT EXISTS (SELECT 1 FROM batches twin
    WHERE twin.hlc = b.hlc AND twin.request = b.request AND twin.id < b.id AND NOT twin.voided)`;
const CREATES = `own.payload ->> 'kind' = 'create'`;
const NAMES_BOTH = 'change_uids a JOIN change_uids b ON b.uid = ?2 AND b.change = a.change';

/** SQL: this machine made a change to `uid` that meets the condition on `own`. */
function madeHere(uid: string, condition: string): string {
  return `EXISTS (SELECT 1 FROM change_uids u JOIN changes own ON own.id = u.change
    JOIN batches ob ON ob.id = own.batch
    WHERE u.uid = ${uid} AND own.uids ->> 0 = ${uid} AND ob.${RECEIVED} IS NULL AND ${condition})`;
}

export class Replication {
  readonly batches: Pick<BatchTable, 'find' | 'readSound' | 'vector' | 'journalledVector'>;

  constructor(private readonly db: Database) {
    this.batches = new BatchTable(db);
  }

  lastBatch(): number {
    return this.db.value('SELECT max(id) FROM batches') ?? 0;
  }

  /** The changes and the vectors, counted together. */
  size(): number {
    return this.db.value(
      'SELECT coalesce((SELECT max(id) FROM changes), 0) + (SELECT count(*) FROM vectors)',
    )!;
  }

  /** Receiving a memory makes a batch that only claims its number. That is no news to anyone. */
  lastNews({ replica, seq }: Place): number {
    const last = this.db.value<number>(
      `SELECT seq FROM batches b WHERE replica = ? AND seq <= ?
       AND (EXISTS (SELECT 1 FROM changes WHERE batch = b.id) OR head -> '$.purges' NOT NULL OR ${RECEIVED})
       ORDER BY seq DESC LIMIT 1`,
      replica,
      seq,
    );
    return last ?? 0;
  }

  /** The forks that the first batches of these replicas record, oldest first. */
  forks(replicas: string[]): Fork[] {
    return this.db.json(
      `SELECT json_group_array(json_set(head -> '$.local.fork', '$.theirs', replica) ORDER BY id)
       FROM batches WHERE replica ${IN_LIST} AND seq = 1 AND head -> '$.local.fork' NOT NULL`,
      JSON.stringify(replicas),
    );
  }

  /** Where a repair on this machine left stand-ins, and the batches have not turned up. */
  holes(): Place[] {
    return this.db.all(
      `SELECT replica, seq FROM batches WHERE request GLOB '${STAND_IN_PREFIX}*' AND ${RECEIVED} IS NULL
       EXCEPT SELECT head ->> '$.restores.replica', head ->> '$.restores.seq' FROM batches
       WHERE replica GLOB '${FOUND_PREFIX}*'`,
    );
  }

  purged(): string[] {
    return this.db.json('SELECT json_group_array(uid) FROM purged');
  }

  /** The batches that touch any of these memories. */
  placesOf(uids: string[]): Place[] {
    return this.db.all(
      `SELECT DISTINCT replica, seq FROM change_uids u
       JOIN changes c ON c.id = u.change JOIN batches b ON b.id = c.batch WHERE u.uid ${IN_LIST}`,
      JSON.stringify(uids),
    );
  }

  /** The facts that other devices absorbed, in the batches after `after`. */
  absorbedElsewhere(after: number, limit: number): { id: number; uid: string }[] {
    return this.db.all(
      `SELECT b.id, c.uids ->> 0 AS uid FROM ${ARRIVED}
       WHERE b.head ->> 'tool' = 'memory_absorb' AND c.payload ->> 'kind' = 'create' ORDER BY b.id LIMIT ?`,
      after,
      limit,
    );
  }

  hasOwnChanges(): boolean {
    return this.db.has(
      `SELECT 1 FROM batches b JOIN changes c ON c.batch = b.id WHERE b.${RECEIVED} IS NULL LIMIT 1`,
    );
  }

  /** Whether this machine created the memory. */
  isOwn(uid: string): boolean {
    return this.db.has(`SELECT 1 WHERE ${madeHere('?1', CREATES)}`, uid);
  }

  /** Whether any link, doubt or decision ever named both. */
  wereCompared(a: string, b: string): boolean {
    return this.db.has(`SELECT 1 FROM ${NAMES_BOTH} WHERE a.uid = ?1`, a, b);
  }

  /** Whether a doubt or a verdict was ever recorded for the two. */
  wereAsked(pair: Meeting): boolean {
    return this.db.has(
      `SELECT 1 FROM ${NAMES_BOTH} JOIN changes c ON c.id = a.change
       WHERE a.uid = ?1 AND (payload ->> 'kind' = 'doubt' OR payload ->> '$.decision.action' = 'settled')`,
      ...pair,
    );
  }

  /** Current memories that arrived after a batch, with the text of one from here. */
  sameTexts(after: number): Meeting[] {
    return this.db.json(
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

  /** The documents of which a version arrived after a batch. */
  arrivedDocuments(after: number): { project: string; key: string }[] {
    return this.db.all(
      `SELECT DISTINCT m.project, m.metadata ->> 'document_key' AS key FROM ${ARRIVED}
       CROSS JOIN memories m ON m.uid = c.uids ->> 0
       WHERE m.metadata ->> 'type' = '${DOCUMENT_ROOT}' AND key IS NOT NULL`,
      after,
    );
  }

  /** Successors that arrived after a batch, for a memory that this machine replaced too. */
  twoSuccessors(after: number): Meeting[] {
    return this.db.json(
      `SELECT json_group_array(json_array(l.target, o.target)) FROM ${ARRIVED}
       CROSS JOIN lineage l ON l.source = c.uids ->> 0 AND l.target = c.uids ->> 1 AND l.type = 'superseded_by'
       CROSS JOIN lineage o ON o.source = l.source AND o.target <> l.target AND o.type = 'superseded_by'
       WHERE ${madeHere('o.source', 'own.uids ->> 1 = o.target')}`,
      after,
    );
  }
}
