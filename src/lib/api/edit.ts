import { z } from 'zod';
import { assertNotDocumentPart } from '../model/documents';
import { erasedWith } from '../features/documents/purge';
import { invalid } from '../shared/errors';
import { LIMITS } from '../shared/limits';
import { checkItem } from '../model/items';
import { normaliseMetadata, patchMetadata } from '../model/metadata';
import { isCurrentMemory, type Memory } from '../model/memory';
import type { Snapshot } from '../store/state/snapshot';
import { written } from './create';
import * as inputs from './inputs';
import { operation } from './operation';
import { pointerTo, round, type Pointer } from '../features/results/records';

export const update = operation({
  name: 'memory_update',
  description:
    'Correct a memory in place; its history keeps the old text. Metadata is patched (null deletes a key) and tags are replaced. When the world has changed, use memory_absorb.',
  effect: 'writes',
  audience: 'core',
  input: {
    memory_id: inputs.id,
    content: inputs.memoryText.optional(),
    metadata: inputs.metadata.optional(),
    tags: inputs.tags.optional(),
    replace_metadata: z.boolean().default(false),
    project: inputs.anyProject,
  },
  run({ memory_id, content, metadata, tags, replace_metadata }, call) {
    const memory = call.store.present.require(memory_id);
    assertNotDocumentPart(memory, 'update');
    if (content === undefined && !metadata && !tags) {
      throw invalid('content', 'give content, metadata or tags: there is nothing to change.');
    }
    const next =
      metadata &&
      checkItem(
        replace_metadata ? normaliseMetadata(metadata) : patchMetadata(memory.metadata, metadata),
        metadata,
        'metadata.',
      );
    return call.write((tx) => {
      if (content !== undefined && content !== memory.content) tx.setContent(memory.uid, content);
      if (tags) tx.setTags(memory.uid, tags);
      if (next) tx.setMetadata(memory.uid, next);
      return written(call, tx, memory.uid);
    });
  },
});

/** What is current among the other versions of a memory that is about to go. */
function watchChain(
  present: Snapshot,
  { uid }: Pick<Memory, 'uid'>,
): () => { current?: Pointer[] } {
  const others = present.chains.family(uid).filter((member) => member !== uid);
  return () => {
    const current = present.byUids(others).filter(isCurrentMemory);
    return current.length > 0 ? { current: current.map((memory) => pointerTo(memory)) } : {};
  };
}

export const remove = operation({
  name: 'memory_delete',
  description:
    'Move one version of a memory to the trash. What it had replaced is current again, and is named. To undo, run `memora call restore` with {"memory_id":…}.',
  effect: 'destroys',
  audience: 'core',
  input: {
    memory_id: inputs.id,
    force: z.boolean().default(false),
    reason: inputs.note.optional(),
    project: inputs.anyProject,
  },
  run({ memory_id, force, reason }, call) {
    const { present } = call.store;
    const memory = present.requireItself(memory_id);
    if (!force) assertNotDocumentPart(memory, 'delete');
    const chain = watchChain(present, memory);
    return call.write((tx) => {
      tx.trash(memory.uid, reason);
      return { status: 'deleted', id: memory.number, ...chain() };
    });
  },
});

export const removeBatch = operation({
  name: 'memory_delete_batch',
  description: 'Move several memories to the trash. Unknown ids are named and passed over.',
  effect: 'destroys',
  audience: 'all',
  input: {
    ids: z.array(inputs.id).max(LIMITS.entriesPerBatch),
    reason: inputs.note.optional(),
    project: inputs.anyProject,
  },
  run({ ids, reason }, call) {
    const { present } = call.store;
    const found = new Map<string, Memory>();
    const missing: number[] = [];
    for (const id of new Set(ids)) {
      const memory = present.byNumber(id);
      if (memory?.trashedAt === null) found.set(memory.uid, memory);
      else missing.push(id);
    }
    for (const memory of found.values()) assertNotDocumentPart(memory, 'delete');
    const earlier = [...found.keys()].flatMap((uid) => present.chains.predecessors(uid));
    const hidden = present.byUids([...new Set(earlier)]).filter(({ superseded }) => superseded);
    return call.write((tx) => {
      for (const uid of found.keys()) tx.trash(uid, reason);
      const revived = present.byUids(hidden.map(({ uid }) => uid)).filter(isCurrentMemory);
      return {
        deleted: found.size,
        deleted_ids: [...found.values()].map(({ number }) => number),
        ...(missing.length > 0 && { not_found: missing }),
        ...(revived.length > 0 && { current_again: revived.map(({ number }) => number) }),
      };
    });
  },
});

export const boost = operation({
  name: 'memory_boost',
  description:
    'Add to a memory’s importance, which starts at 1 and orders memory_list with sort_by_importance. A negative amount lowers it, down to 0.',
  effect: 'writes',
  audience: 'all',
  input: {
    memory_id: inputs.id,
    boost_amount: z.number().min(-1_000).max(1_000).default(0.5),
    project: inputs.anyProject,
  },
  run({ memory_id, boost_amount }, call) {
    const { uid, importance } = call.store.present.require(memory_id);
    const raised = round(Math.max(0, importance + boost_amount));
    return call.write((tx) => {
      tx.set(uid, 'importance', raised);
      return { ...written(call, tx, uid), boosted_by: round(raised - importance) };
    });
  },
});

export const restore = operation({
  name: 'memory_restore',
  description:
    'Bring a memory back from the trash, with its links. memory_list with trashed: true shows the trash.',
  effect: 'writes',
  audience: 'all',
  input: { memory_id: inputs.id, project: inputs.anyProject },
  run({ memory_id }, call) {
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
  },
});

export const purge = operation({
  name: 'memory_purge',
  description:
    'Erase a memory for good, with every text that it has had, from every replica. For a secret stored by mistake. Only `memora purge` and the app can do this.',
  effect: 'destroys',
  audience: 'people',
  input: { memory_id: inputs.id },
  run({ memory_id }, call) {
    const { present } = call.store;
    const memory = present.requireAny(memory_id);
    const parts = erasedWith(call.store, memory);
    const chained = parts.roots.length > 0 ? parts.roots : [memory.uid];
    const chain = watchChain(present, { uid: chained[0]! });
    // Duplicates that were folded into it say the same, and would otherwise come back into view.
    const folded = present.withDuplicates(memory.uid);
    return call.write((tx) => {
      // The versions on either side of it must stay one chain.
      for (const uid of chained) {
        const next = present.chains.beside(uid);
        for (const newer of next.newer) {
          for (const older of next.older)
            if (newer !== older) tx.connect(newer, older, 'supersedes');
        }
      }
      const versions = present.byUids(parts.roots).map(({ metadata }) => metadata.document_version);
      for (const uid of new Set([...parts.uids, ...folded])) tx.purge(uid);
      return {
        status: 'purged',
        id: memory.number,
        ...(versions.length > 0 && { document_versions: versions }),
        ...chain(),
      };
    });
  },
});
