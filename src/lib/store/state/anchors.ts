import type { Folded } from '../../model/fold';
import { digest } from '../../shared/digest';
import type { Database } from '../db/database';

/** Anchors that were made for an earlier text of the memory no longer count. */
export function syncAnchors(db: Database, uid: string, { memory, anchoring }: Folded): void {
  db.run('DELETE FROM anchors WHERE uid = ?', uid);
  if (!memory || !anchoring || anchoring.of !== digest(memory.revisions.at(-1)!.content)) return;
  const { marks, anchors, pending } = anchoring;
  const body = JSON.stringify({ marks, anchors, pending });
  db.run('INSERT INTO anchors VALUES (?, ?, ?)', uid, Number(pending !== undefined), body);
}
