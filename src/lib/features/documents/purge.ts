import {
  allOf,
  everContained,
  fragmentOf,
  inProject,
  withUids,
} from '../../store/queries/conditions';
import type { Memory } from '../../model/memory';
import type { Store } from '../../store/store';
import { bodyOf } from './fragments';

/**
 * What must be erased with a part of a document, fragments before their roots. A root's text is one
 * payload, so a fragment takes its whole version along, and every version that says the same.
 */
export function erasedWith(
  { present, documents }: Store,
  memory: Memory,
): { uids: string[]; roots: string[] } {
  const root = documents.rootOf(memory);
  if (!root) return { uids: [], roots: [] };
  const fragments = (uid: string): string[] => present.pluck('uid', fragmentOf(uid));
  const body = bodyOf(memory.content);
  const holdsText = (uid: string): boolean =>
    present.has(allOf(withUids([uid, ...fragments(uid)]), everContained(body)));
  const others = documents
    .versions(String(memory.metadata.document_key), inProject(memory.project))
    .flatMap(({ uid }) => (uid !== root && holdsText(uid) ? uid : []));
  const roots = [root, ...others];
  const uids = [...roots.flatMap(fragments), ...roots];
  // An interrupted store leaves hidden fragments without a root, which nobody could name.
  return { uids: [...documents.abandonedLike(body, uids), ...uids], roots };
}
