/** Takes memories out of view, brings them back, and erases them for good. */
import { assertNotDocumentPart } from '../../model/documents';
import type { Call } from '../call';
import { erasedWith } from '../documents/purge';
import { invalid } from '../../shared/errors';
import type { Memory } from '../../model/memory';
import { groupBy } from '../../shared/group';
import { LIMITS } from '../../shared/limits';
import type { Transaction } from '../../store/log/transaction';
import { allOf, CURRENT, SUPERSEDED, withUids } from '../../store/queries/conditions';
import { BY_NUMBER, NEWEST_FIRST } from '../../store/queries/orders';
import { capped } from '../results/paging';
import type { Snapshot } from '../../store/state/snapshot';
import { written, type Written } from '../results/written';
import { pointerTo, type Pointer } from '../results/records';

interface Removed {
  status: string;
  id: number;
  current?: Pointer[];
}

/** What is current among the other versions of a memory that is about to go. */
function watchChain(present: Snapshot, uid: string): () => Pick<Removed, 'current'> {
  const others = present.chains.family(uid).filter((member) => member !== uid);
  return () => {
    const current = present.select(allOf(withUids(others), CURRENT), {
      order: NEWEST_FIRST,
      limit: LIMITS.namedPerMark,
    });
    return current.length > 0
      ? { current: current.reverse().map((memory) => pointerTo(memory)) }
      : {};
  };
}

export function trashMemory(
  call: Call,
  memory_id: number,
  force: boolean,
  reason?: string,
): Removed {
  const { present } = call.store;
  const memory = present.requireItself(memory_id);
  if (!force) assertNotDocumentPart(memory, 'delete');
  const chain = watchChain(present, memory.uid);
  return call.write((tx) => {
    tx.trash(memory.uid, reason);
    return { status: 'deleted', id: memory.number, ...chain() };
  });
}

export function trashAll(
  call: Call,
  ids: number[],
  reason?: string,
): {
  deleted: number;
  deleted_ids: number[];
  not_found?: number[];
  current_again?: number[];
  more?: string;
} {
  const { present } = call.store;
  const found = new Map<string, Memory>();
  const missing: number[] = [];
  for (const id of new Set(ids)) {
    const memory = present.byNumber(id);
    if (memory?.trashedAt === null) found.set(memory.uid, memory);
    else missing.push(id);
  }
  for (const memory of found.values()) assertNotDocumentPart(memory, 'delete');
  const earlier = present.chains.predecessors([...found.keys()]).flat();
  const hidden = present.pluck('uid', allOf(withUids(earlier), SUPERSEDED));
  return call.write((tx) => {
    tx.together(() => found.forEach(({ uid }) => tx.trash(uid, reason)));
    const revived = present.pluck('number', allOf(withUids(hidden), CURRENT), { order: BY_NUMBER });
    const { shown, left } = capped(call, revived, LIMITS.idsPerWrite);
    return {
      deleted: found.size,
      deleted_ids: [...found.values()].map(({ number }) => number),
      ...(missing.length > 0 && { not_found: missing }),
      ...(shown.length > 0 && { current_again: shown }),
      ...(left > 0 && { more: `${left} more are current again.` }),
    };
  });
}

export function restoreMemory(
  call: Call,
  memory_id: number,
): Written & { status: string; id: number } {
  const memory = call.store.present.requireAny(memory_id);
  if (memory.trashedAt === null) throw invalid('memory_id', `#${memory_id} is not in the trash.`);
  if (memory.partOf) {
    const root = call.store.present.byUid(memory.partOf);
    throw invalid(
      'memory_id',
      `#${memory_id} is a fragment of a document. ${root ? `Restore its root, #${root.number}.` : 'Store the document again.'}`,
    );
  }
  return call.write((tx) => {
    tx.restore(memory.uid);
    return { status: 'restored', id: memory.number, ...written(call, tx, memory.uid) };
  });
}

export function purgeMemory(
  call: Call,
  memory_id: number,
  allVersions: boolean,
): Removed & { document_versions?: unknown[] } {
  const { present } = call.store;
  const memory = present.requireAny(memory_id);
  const parts = erasedWith(call.store, memory, allVersions);
  if (allVersions && parts.roots.length === 0)
    throw invalid('all_versions', `#${memory_id} is no part of a document. Nothing was erased.`);
  const chain = watchChain(present, parts.roots[0] ?? memory.uid);
  const versions = present.byUids(parts.roots).map(({ metadata }) => metadata.document_version);
  return call.write((tx) => {
    erase(present, tx, memory.uid, parts);
    return {
      status: 'purged',
      id: memory.number,
      ...(versions.length > 0 && { document_versions: versions }),
      ...chain(),
    };
  });
}

/** `parts` are those of its document that go with it. */
export function erase(
  present: Snapshot,
  tx: Transaction,
  erased: string,
  parts: ReturnType<typeof erasedWith>,
): void {
  // Duplicates that were collapsed into it say the same, and would otherwise come back into view.
  const duplicates = present.withDuplicates(erased);
  // The versions on either side of it must stay one chain, and what it outdated stays so.
  for (const uid of parts.roots.length > 0 ? parts.roots : [erased]) {
    const before = present.chains.older(uid);
    const outdated = present.marksBy(uid).filter(({ standing }) => standing === 'outdated');
    for (const newer of present.chains.newer(uid)) {
      for (const older of before) if (newer !== older) tx.connect(newer, older, 'supersedes');
      for (const [older, marks] of groupBy(outdated, (gone) => gone.uid))
        if (newer !== older)
          tx.mark(
            older,
            marks.map((gone) => ({ ...gone, by: newer })),
          );
    }
  }
  for (const uid of new Set([...parts.uids, ...duplicates])) tx.purge(uid);
}
