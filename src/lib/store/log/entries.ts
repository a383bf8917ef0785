import type { Database } from '../db/database';
import { FORMAT_VERSION } from '../../shared/batch';
import type { Entry } from '../../model/payloads';
import { masked, MAY_HOLD_SECRETS } from './redaction';

/**
 * SQL: the batch `b` counts as history. A device that imports an export holds its transactions under
 * their own clocks and request ids, so a sync then brings each a second time. All devices count the
 * same copy. One that purges is the original, as an export leaves purges out.
 */
export const STANDS = `NOT b.voided AND NOT EXISTS (SELECT 1 FROM batches twin
  WHERE twin.hlc = b.hlc AND twin.request = b.request AND twin.id <> b.id AND NOT twin.voided
    AND (twin.head -> 'purges' IS NULL, twin.replica, twin.seq) < (b.head -> 'purges' IS NULL, b.replica, b.seq))`;

/**
 * The changes about a memory, in an order on which all replicas agree. Those of a newer format stay
 * in the log unread.
 */
export function entriesOf(db: Database, uid: string): Entry[] {
  const entries = db.json<(Entry & { unsafe: string[] | null })[]>(
    `SELECT json_group_array(json_object('hlc', b.hlc, 'at', b.at, 'agent', b.head ->> 'agent',
       'other', c.uids ->> 1, 'payload', json(c.payload),
       'unsafe', json(iif(${MAY_HOLD_SECRETS}, c.uids, NULL))) ORDER BY b.hlc, b.request, c.id)
     FROM change_uids u CROSS JOIN changes c ON c.id = u.change CROSS JOIN batches b ON b.id = c.batch
     WHERE u.uid = ?1 AND c.uids ->> 0 = ?1 AND c.payload IS NOT NULL AND b.v <= ?2 AND ${STANDS}`,
    uid,
    FORMAT_VERSION,
  );
  return entries.map(({ unsafe, ...entry }) =>
    unsafe ? { ...entry, payload: masked(db, unsafe, entry.payload) } : entry,
  );
}
