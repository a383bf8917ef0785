/** What becomes of a memory when its line moves, goes or comes back. */
import { isCurrentMemory, type Memory } from '../../../model/memory';
import { patchMetadata } from '../../../model/metadata';
import type { Draft, Metadata } from '../../../model/payloads';
import { ruleLineOf } from '../../../model/rule-lines';
import type { Transaction } from '../../../store/log/transaction';
import type { Snapshot } from '../../../store/state/snapshot';
import { supersede } from '../../absorb/enact';
import { stands } from './changes';

/** What others have added to the metadata stays. */
export function metadataFor(memory: Memory, { metadata }: Draft): Metadata {
  return patchMetadata(memory.metadata, { applies_to: null, description: null, ...metadata });
}

/** `siblings` are all memories of the same file. */
export function keepLine(
  present: Snapshot,
  tx: Transaction,
  memory: Memory,
  line: Draft,
  siblings: Set<string>,
): void {
  const { uid } = memory;
  tx.setMetadata(uid, metadataFor(memory, line));
  if (ruleLineOf(memory.metadata)?.line !== undefined) return;

  // It is back, or from the first release, which judged the lines of a file against each other.
  for (const newer of present.chains.newer(uid).filter((other) => siblings.has(other))) {
    tx.setLink(uid, newer, null, 'lineage');
    tx.setLink(newer, uid, null, 'lineage');
  }
  for (const { newer, older } of present.doubtsAbout(uid)) {
    if (!siblings.has(newer) || !siblings.has(older)) continue;
    tx.setDoubt(newer, older, null);
    tx.connect(newer, older, null);
  }
  if (stands(memory)) return;
  if (memory.trashedAt !== null) tx.restore(uid);
  if (memory.sameAs !== null) tx.set(uid, 'sameAs', null);
}

/** With a `successor` the memory is superseded, and without one it goes to the trash. */
export function retireLine(
  present: Snapshot,
  tx: Transaction,
  uid: string,
  file: string,
  successor?: string,
): void {
  const memory = present.byUid(uid);
  if (!memory || !stands(memory)) return;
  if (isCurrentMemory(memory)) releaseRepeats(present, tx, uid);

  if (successor && isCurrentMemory(memory)) supersede(present, tx, successor, uid);
  else if (memory.trashedAt === null && !memory.superseded) {
    // A version in the trash supersedes nothing, so its earlier wordings would be current again.
    const earlier = present.byUids(present.chains.predecessors([uid])[0]!);
    const gone = earlier.filter((other) => other.trashedAt === null && !stands(other));
    for (const other of [memory, ...gone]) tx.trash(other.uid, `removed from ${file}`);
  }
  tx.setMetadata(uid, { rule_file: file, ...memory.metadata, source_line: null });
}

/** What other files say too was hidden behind this line, and must not go with it. */
function releaseRepeats(present: Snapshot, tx: Transaction, uid: string): void {
  const [first, ...others] = present
    .byUids(present.withDuplicates(uid).slice(1))
    .filter(({ metadata }) => ruleLineOf(metadata)?.line !== undefined)
    .filter(({ trashedAt }) => trashedAt === null);
  if (!first) return;
  tx.set(first.uid, 'sameAs', null);
  for (const other of others) tx.set(other.uid, 'sameAs', first.uid);
}
