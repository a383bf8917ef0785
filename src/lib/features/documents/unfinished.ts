/**
 * A long document's fragments are written before its root. If the call is cancelled, nobody can see or
 * name them, so the replica that wrote them erases them. It goes by its own notes, and never by a
 * missing root alone: that of an import, or of another device, may be on its way.
 */
import type { Origin } from '../../store/log/change-log';
import type { Store } from '../../store/store';

export function noteUnfinished(store: Store, root: string): void {
  store.setLocal('unfinished', [...new Set([...(store.local('unfinished') ?? []), root])]);
}

/** No call may be open, here or at the hub, since its retry would finish the document. */
export function discardUnfinished(store: Store, origin: Origin): void {
  const roots = store.local('unfinished') ?? [];
  if (roots.length === 0) return;
  const fragments = roots.flatMap((root) => store.documents.waitingFor(root));
  if (fragments.length > 0) {
    store.log.write(origin, (tx) => tx.together(() => fragments.forEach((uid) => tx.purge(uid))));
  }
  store.setLocal('unfinished', []);
}
