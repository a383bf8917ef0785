import { z } from 'zod';
import * as inputs from './inputs';
import { listMemories } from '../features/memories/list';
import { readMemory } from '../features/memories/read';
import { fitRecord, page } from '../features/results/paging';
import {
  flagsOf,
  toRecord,
  toView,
  viewWarnings,
  warningOf,
  type Flags,
  type Pointer,
  type ViewedRecord,
} from '../features/results/records';
import type { Memory } from '../model/memory';
import { FOLLOW_MODES } from '../search/follow';
import { previewOf } from '../model/lineage';
import { formatTime } from '../shared/time';
import { byId, inView, unscored, withoutText } from './idle';
import { operation } from './operation';

const MAX_LIMIT = 1_000;

const limit = z
  .int()
  .min(-1)
  .refine((value) => value !== 0, 'must be at least 1, or -1 for all.')
  .overwrite((value) => Math.min(value, MAX_LIMIT));

export const get = operation({
  name: 'memory_get',
  description:
    'Read one memory with its links. By default a superseded id leads to the current version. follow "all" gives that exact id; "full_history" adds its chain (history) and earlier texts (revisions).',
  effect: 'reads',
  audience: 'core',
  input: {
    memory_id: inputs.id,
    include_images: z.boolean().default(false),
    fields: inputs.fields,
    follow: z.enum(FOLLOW_MODES).default('latest'),
    content_offset: inputs.offset.describe('Where to go on in a long text.'),
    revision: z.int().min(1).optional().describe('Read this earlier text, counted from 1.'),
    offset: inputs.offset.describe('Where to go on in a long history.'),
    project: inputs.anyProject,
  },
  idle: ({ fields = [], ...args }, call) => ({
    ...byId(args, call),
    ...unscored({ fields }),
    include_images:
      fields.length > 0 && !fields.includes('metadata') && 'fields leaves metadata out',
    content_offset: withoutText(fields),
    revision: withoutText(fields),
    offset:
      args.follow !== 'full_history' &&
      'it pages follow: "full_history"; content_offset pages a text',
  }),
  run: (args, call) => readMemory(call, args),
});

export const list = operation({
  name: 'memory_list',
  description:
    'List current memories, newest first, with filters. To answer a question, use memory_hybrid_search.',
  effect: 'reads',
  audience: 'all',
  input: {
    query: inputs.words,
    kind: inputs.kind,
    ...inputs.filters,
    limit: limit.default(20).describe(`At most ${MAX_LIMIT}; -1 for all.`),
    sort_by_importance: z.boolean().default(false),
    trashed: z.boolean().default(false).describe('List the trash.'),
    ...inputs.view,
  },
  idle: (args) => ({
    ...inView(args),
    ...unscored(args),
    follow: args.trashed && args.follow !== 'all' && 'the trash is listed version by version',
  }),
  run(args, call) {
    const scope = inputs.scopeOf(args, call);
    const { snapshot, memories, rest } = listMemories(call.store, scope, args);
    const render = (memory: Memory): ViewedRecord =>
      fitRecord(
        call,
        toView(toRecord(call.store, memory, snapshot), args, previewOf(memory, args.preview_chars)),
      );
    const { items, paging } = page(call, memories, args.offset, render, rest);
    return { count: items.length, memories: items, ...paging, ...warningOf(viewWarnings(args)) };
  },
});

export const listCompact = operation({
  name: 'memory_list_compact',
  description:
    'List current memories in brief, newest first. To answer a question, use memory_hybrid_search.',
  effect: 'reads',
  audience: 'core',
  input: {
    query: inputs.words,
    kind: inputs.kind,
    ...inputs.filters,
    limit: limit.default(-1),
    offset: inputs.offset,
    as_of: inputs.asOf,
  },
  run(args, call) {
    const scope = inputs.scopeOf(args, call);
    const { snapshot, memories, rest } = listMemories(call.store, scope, args);
    const render = (memory: Memory): Pointer & Flags & { tags: string[]; created_at: string } => ({
      id: memory.number,
      preview: previewOf(memory, 80, '...'),
      tags: memory.tags,
      created_at: formatTime(memory.createdAt),
      ...flagsOf(snapshot, memory),
    });
    const { items, paging } = page(call, memories, args.offset, render, rest);
    return { count: items.length, memories: items, ...paging };
  },
});
