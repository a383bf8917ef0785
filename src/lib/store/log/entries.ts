import type { Database } from '../db/database';
import { FORMAT_VERSION } from '../../shared/batch';
import type { Entry, Payload } from '../../model/payloads';

/**
 * The changes about a memory, in an order on which all replicas agree. Those of a newer format stay
 * in the log unread.
 */
export function entriesOf(db: Database, uid: string): Entry[] {
  return db
    .all<Omit<Entry, 'payload'> & { payload: string }>(
      `SELECT b.hlc, b.at, b.head ->> 'agent' AS agent, c.uids ->> 1 AS other, c.payload
       FROM change_uids u JOIN changes c ON c.id = u.change JOIN batches b ON b.id = c.batch
       WHERE u.uid = ?1 AND c.uids ->> 0 = ?1 AND c.payload IS NOT NULL AND b.v <= ?2
       ORDER BY b.hlc, b.request, c.id`,
      uid,
      FORMAT_VERSION,
    )
    .map((row) => ({ ...row, payload: JSON.parse(row.payload) as Payload }));
}
