/** Attachments are read straight from the log: a derived table would hold every image twice. */
import { ATTACHMENT_SCHEME, type Attachment } from '../../model/payloads';
import type { Database } from '../db/database';
import { entriesOf } from '../log/entries';

export class Attachments {
  constructor(private readonly db: Database) {}

  read(src: string): Attachment | undefined {
    if (!src.startsWith(ATTACHMENT_SCHEME)) return undefined;
    const payload = entriesOf(this.db, src.slice(ATTACHMENT_SCHEME.length))[0]?.payload;
    return payload?.kind === 'attachment' ? { type: payload.type, data: payload.data } : undefined;
  }

  isAttached(id: string, uid: string): boolean {
    return this.db.has(
      `SELECT 1 FROM change_uids u JOIN changes c ON c.id = u.change
       WHERE u.uid = ? AND c.uids ->> 1 = ? AND c.payload IS NOT NULL`,
      id,
      uid,
    );
  }

  /** Everything that was ever attached to a memory, in the order of its `src`. */
  of(uid: string): (Attachment & { src: string })[] {
    return this.db.all(
      `SELECT DISTINCT ?2 || (c.uids ->> 0) AS src, payload ->> 'type' AS type, payload ->> 'data' AS data
       FROM change_uids u JOIN changes c ON c.id = u.change
       WHERE u.uid = ?1 AND c.uids ->> 1 = ?1 AND payload ->> 'kind' = 'attachment' ORDER BY src`,
      uid,
      ATTACHMENT_SCHEME,
    );
  }
}
