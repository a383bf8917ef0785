import type { Payload } from '../../model/payloads';
import { FORMAT_VERSION } from '../../shared/batch';
import { Redactor } from '../../text/redact';
import type { Database } from '../db/database';
import { MAY_HOLD_SECRETS, redactPayload } from '../log/redaction';

const CHANGES_PER_STEP = 200;

/** The kinds of secret that the log holds for each memory. Each step reads a few changes. */
export function* secretsInLog(db: Database): Generator<{ uid: string; kinds: string[] }[]> {
  for (let after = 0; ;) {
    const changes = db.all<{ id: number; uid: string; payload: string }>(
      `SELECT c.id, c.uids ->> 0 AS uid, c.payload FROM changes c CROSS JOIN batches b ON b.id = c.batch
       WHERE c.id > ? AND ${MAY_HOLD_SECRETS} AND b.v <= ?
         AND c.payload ->> 'kind' IN ('create', 'set', 'tag', 'meta', 'decision')
       ORDER BY c.id LIMIT ${CHANGES_PER_STEP}`,
      after,
      FORMAT_VERSION,
    );
    if (changes.length === 0) return;
    after = changes.at(-1)!.id;
    yield changes
      .map(({ uid, payload }) => ({ uid, kinds: kindsIn(JSON.parse(payload) as Payload) }))
      .filter(({ kinds }) => kinds.length > 0);
  }
}

/** What a change only quotes is the other memory's secret, and goes with that one's purge. */
function kindsIn(payload: Payload): string[] {
  const redactor = new Redactor();
  if (payload.kind !== 'decision') redactPayload(redactor, payload);
  else if (payload.decision.skipped) redactor.draft(payload.decision.skipped);
  return [...redactor.kinds];
}
