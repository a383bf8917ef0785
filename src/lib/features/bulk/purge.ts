import { DOCUMENT_ROOT } from '../../model/documents';
import { allOf, fragmentOf, STANDS_ALONE, TRASHED, withUids } from '../../store/queries/conditions';
import type { Call } from '../call';
import { erase } from '../memories/trash';

/**
 * Erases those of the memories that are still in the trash; `restored` counts the others. Unlike the
 * purge of a secret, it takes no other version of a document along.
 */
export function purgeAll(call: Call, uids: string[]): { erased: number; restored: number } {
  const { present } = call.store;
  const trashed = present.select(allOf(withUids(uids), TRASHED, STANDS_ALONE));
  const result = {
    erased: trashed.length,
    restored: present.count(withUids(uids)) - trashed.length,
  };
  if (trashed.length === 0) return result;
  return call.write((tx) => {
    tx.together(() => {
      for (const { uid, metadata } of trashed) {
        const fragments =
          metadata.type === DOCUMENT_ROOT ? present.pluck('uid', fragmentOf(uid)) : [];
        erase(present, tx, uid, { uids: fragments, roots: [] });
      }
    });
    return result;
  });
}
