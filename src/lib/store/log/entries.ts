import type { Database } from '../db/database';
import { FORMAT_VERSION } from '../../shared/batch';
import type { Entry, Payload } from '../../model/payloads';
import { masked, MAY_HOLD_SECRETS } from './redaction';

/**
 * SQL: the batch `b` counts as history. A device that imports an export holds its transactions under
 * their own clocks and request ids, so a sync then brings each a second time. All devices count the
 * same copy. One that purges is the original, as an export leaves purges out.
 */
export const STANDS = `NOT b.voided AND NOT EXISTS (SELECT 1 FROM batches twin
  WHERE twin.hlc = b.hlc AND twin.request = b.request AND twin.id <> b.id AND NOT twin.voided
    AND (twin.head -> 'purges' IS NULL, twin.replica, twin.seq) < (b.head -> 'purges' IS NULL, b.replica, b.seq))`;

const UIDS_PER_READ = 100;
/** A larger payload, such as an image, is read by itself. One of a newer format may be no JSON. */
const INLINE_BYTES = 50_000;

type ChangeRow = [id: number, batch: number, uids: string[], payload: Payload | null];
type Head = Pick<Entry, 'hlc' | 'at' | 'agent'> & { request: string; unsafe: number };

/**
 * The changes about a memory, in an order on which all replicas agree. Those of a newer format stay
 * in the log unread.
 */
export function entriesOf(db: Database, uid: string): Entry[] {
  return [...entriesOfEach(db, [uid])][0]![1];
}

/** The same for many. They often share a batch, whose head is then read once. */
export function* entriesOfEach(db: Database, uids: string[]): Generator<[string, Entry[]]> {
  for (let start = 0; start < uids.length; start += UIDS_PER_READ) {
    const some = uids.slice(start, start + UIDS_PER_READ);
    const rowsByUid = new Map(some.map((uid): [string, ChangeRow[]] => [uid, []]));
    const rows = db.json<ChangeRow[]>(
      `SELECT json_group_array(json_array(c.id, c.batch, json(c.uids),
         json(iif(octet_length(c.payload) <= ${INLINE_BYTES} AND json_valid(c.payload), c.payload, NULL))))
       FROM json_each(?) wanted CROSS JOIN change_uids u ON u.uid = wanted.value
         CROSS JOIN changes c ON c.id = u.change
       WHERE c.uids ->> 0 = u.uid AND c.payload IS NOT NULL`,
      JSON.stringify([...rowsByUid.keys()]),
    );
    const heads = standingHeads(db, [...new Set(rows.map(([, batch]) => batch))]);
    for (const row of rows) if (heads[row[1]]) rowsByUid.get(row[2][0]!)!.push(row);
    for (const [uid, own] of rowsByUid) {
      own.sort(([a, batchA], [b, batchB]) => byClock(heads[batchA]!, heads[batchB]!) || a - b);
      yield [uid, own.map((row) => toEntry(db, row, heads[row[1]]!))];
    }
  }
}

function standingHeads(db: Database, ids: number[]): Record<number, Head | undefined> {
  return db.json(
    `SELECT json_group_object(b.id, json_object('hlc', b.hlc, 'request', b.request, 'at', b.at,
       'agent', b.head ->> 'agent', 'unsafe', ${MAY_HOLD_SECRETS}))
     FROM json_each(?) wanted CROSS JOIN batches b ON b.id = wanted.value WHERE b.v <= ? AND ${STANDS}`,
    JSON.stringify(ids),
    FORMAT_VERSION,
  );
}

const byClock = (a: Head, b: Head): number =>
  a.hlc - b.hlc || Number(a.request > b.request) - Number(a.request < b.request);

function toEntry(db: Database, [id, , uids, inline]: ChangeRow, head: Head): Entry {
  const { hlc, at, agent, unsafe } = head;
  const payload = inline ?? db.json<Payload>('SELECT json(payload) FROM changes WHERE id = ?', id);
  return {
    hlc,
    at,
    agent,
    other: uids[1] ?? null,
    payload: unsafe ? masked(db, uids, payload) : payload,
  };
}
