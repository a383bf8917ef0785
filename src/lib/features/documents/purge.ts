import {
  allOf,
  everContained,
  fragmentOf,
  inProject,
  withUids,
} from '../../store/queries/conditions';
import type { Memory } from '../../model/memory';
import type { Version } from '../../store/rows';
import type { Store } from '../../store/store';
import { bodyOf } from './fragments';

/** All versions of the document that a memory is part of, those in the trash too. */
export function versionsWith({ documents }: Store, { metadata, project }: Memory): Version[] {
  return documents.versions(String(metadata.document_key), inProject(project));
}

/**
 * The roots that go with a part of a document. A root's text is one payload, so a fragment takes its
 * whole version along, and every version that says the same. None for any other memory.
 */
export function erasedVersions(store: Store, memory: Memory, all = false): string[] {
  const { present, documents } = store;
  const root = documents.rootOf(memory);
  if (!root) return [];
  const said = everContained(bodyOf(memory.content));
  const holdsText = (uid: string): boolean =>
    present.has(allOf(withUids([uid, ...present.pluck('uid', fragmentOf(uid))]), said));
  const others = versionsWith(store, memory).map(({ uid }) => uid);
  return [root, ...others.filter((uid) => uid !== root && (all || holdsText(uid)))];
}

/** What must be erased with a part of a document, fragments before their roots. */
export function erasedWith(
  store: Store,
  memory: Memory,
  allVersions: boolean,
): { uids: string[]; roots: string[] } {
  const roots = erasedVersions(store, memory, allVersions);
  if (roots.length === 0) return { uids: [], roots };
  const uids = [...roots.flatMap((uid) => store.present.pluck('uid', fragmentOf(uid))), ...roots];
  // An interrupted store leaves hidden fragments without a root, which nobody could name.
  const abandoned = store.documents.abandonedLike(bodyOf(memory.content), uids);
  return { uids: [...abandoned, ...uids], roots };
}
