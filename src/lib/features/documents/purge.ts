import { where } from '../../store/state/filters';
import type { Memory } from '../../model/memory';
import type { Snapshot } from '../../store/state/snapshot';
import { bodyOf } from './fragments';
import { fragmentOf, rootOf, versionsOf } from './versions';

/**
 * What must be erased with a part of a document, fragments before their roots. A root's text is one
 * payload, so a fragment takes its whole version along, and every version that says the same.
 */
export function erasedWith(present: Snapshot, memory: Memory): { uids: string[]; roots: string[] } {
  const root = rootOf(present, memory);
  if (!root) return { uids: [], roots: [] };
  const fragments = (uid: string): string[] => {
    const { sql, values } = fragmentOf(uid);
    return present.db.column<string>(`SELECT uid FROM memories m WHERE ${sql}`, ...values);
  };
  const body = bodyOf(memory.content);
  const holdsText = (uid: string): boolean =>
    present.db.value(
      'SELECT 1 FROM texts WHERE uid IN (SELECT value FROM json_each(?)) AND instr(content, ?)',
      JSON.stringify([uid, ...fragments(uid)]),
      body,
    ) !== undefined;
  const others = versionsOf(
    present,
    String(memory.metadata.document_key),
    where('project = ?', memory.project),
  ).flatMap(({ uid }) => (uid !== root && holdsText(uid) ? uid : []));
  const roots = [root, ...others];
  const uids = [...roots.flatMap(fragments), ...roots];
  // An interrupted store leaves hidden fragments without a root, which nobody could name.
  const abandoned = present.db.column<string>(
    `SELECT f.uid FROM memories f JOIN texts t ON t.id = f.text_id
     WHERE f.part_of IS NOT NULL AND f.part_of NOT IN (SELECT uid FROM memories)
       AND (instr(t.content, ?) OR t.hash IN
         (SELECT hash FROM texts WHERE uid IN (SELECT value FROM json_each(?))))`,
    body,
    JSON.stringify(uids),
  );
  return { uids: [...abandoned, ...uids], roots };
}
