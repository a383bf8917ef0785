import { z } from 'zod';
import * as inputs from './inputs';
import { boostMemory, pinMemory, updateMemory } from '../features/memories/edit';
import { purgeMemory, restoreMemory, trashAll, trashMemory } from '../features/memories/trash';
import { LIMITS } from '../shared/limits';
import { byId, unmoved } from './idle';
import { operation } from './operation';

export const update = operation({
  name: 'memory_update',
  description:
    'Correct a memory in place; its history keeps the old text. Metadata is patched (null deletes a key) and tags are replaced. When the world has changed, use memory_absorb.',
  effect: 'writes',
  audience: 'core',
  input: {
    memory_id: inputs.id,
    content: inputs.memoryText.optional(),
    kind: inputs.kind,
    metadata: inputs.metadata.optional(),
    tags: inputs.tags.optional(),
    replace_metadata: z.boolean().default(false),
    move_to: inputs.anyProject.describe('Move it, with its chain, to this project.'),
    confirm: z.boolean().default(false).describe('It holds despite its drift: anchor it anew.'),
    project: inputs.anyProject,
  },
  idle: (args, call) => ({
    replace_metadata: !args.metadata && 'it needs metadata, or {} for none',
    project: unmoved(args, call),
  }),
  run: (args, call) => updateMemory(call, args),
});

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
  idle: byId,
  run: ({ memory_id, force, reason }, call) => trashMemory(call, memory_id, force, reason),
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
  idle: byId,
  run: ({ ids, reason }, call) => trashAll(call, ids, reason),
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
  idle: byId,
  run: ({ memory_id, boost_amount }, call) => boostMemory(call, memory_id, boost_amount),
});

export const pin = operation({
  name: 'memory_pin',
  description:
    'Make a note a standing rule, or with pinned: false an ordinary note again. It comes first in every briefing, and the judge cannot retire it. Only `memora pin` and the app can do this.',
  effect: 'writes',
  audience: 'people',
  input: { memory_id: inputs.id, pinned: z.boolean().default(true) },
  run: ({ memory_id, pinned }, call) => pinMemory(call, memory_id, pinned),
});

export const restore = operation({
  name: 'memory_restore',
  description:
    'Bring a memory back from the trash, with its links. memory_list with trashed: true shows the trash.',
  effect: 'writes',
  audience: 'all',
  input: { memory_id: inputs.id, project: inputs.anyProject },
  idle: byId,
  run: ({ memory_id }, call) => restoreMemory(call, memory_id),
});

export const purge = operation({
  name: 'memory_purge',
  description:
    'Erase a memory for good, with every text that it has had, from every replica. For a secret stored by mistake. Only `memora purge` and the app can do this.',
  effect: 'destroys',
  audience: 'people',
  input: {
    memory_id: inputs.id,
    all_versions: z.boolean().default(false).describe('Of a document, erase every version.'),
  },
  run: ({ memory_id, all_versions }, call) => purgeMemory(call, memory_id, all_versions),
});
