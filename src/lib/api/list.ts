import { z } from 'zod';
import { eligible, followChains, type Follow } from '../search/follow';
import { allOf, containsEveryWord, STANDS_ALONE, TRASHED } from '../store/queries/conditions';
import type { Filters } from '../store/queries/filters';
import type { Memory } from '../model/memory';
import { byImportance, NEWEST_FIRST } from '../store/queries/orders';
import type { Snapshot } from '../store/state/snapshot';
import { preview } from '../shared/preview';
import { formatTime } from '../shared/time';
import * as inputs from './inputs';
import type { Call } from '../features/call';
import { operation } from './operation';
import { fitRecord, page } from '../features/results/paging';
import { flagsOf, toRecord, toView, viewWarnings, warningOf } from '../features/results/records';

const MAX_LIMIT = 1_000;

const limit = z
  .int()
  .min(-1)
  .refine((value) => value !== 0, 'must be at least 1, or -1 for all.')
  .overwrite((value) => Math.min(value, MAX_LIMIT));
export const words = z
  .string()
  .max(1_000)
  .optional()
  .describe('Every word must occur in the text, tags or metadata.');

interface Listing extends Filters {
  query?: string;
  project?: string;
  as_of?: string;
  follow: Follow;
  limit: number;
  offset: number;
  sort_by_importance?: boolean;
  trashed?: boolean;
}

/** One page of memories, and whether there are more. */
function listed(
  args: Listing,
  call: Call,
): { snapshot: Snapshot; memories: Memory[]; rest: boolean } {
  const { store } = call;
  const filter = allOf(
    inputs.filterOf(args, call),
    args.trashed ? allOf(TRASHED, STANDS_ALONE) : eligible(args.follow),
    containsEveryWord(args.query ?? ''),
  );
  const snapshot = store.at(inputs.timeOf(args, call));
  const order = args.sort_by_importance ? byImportance(store.now()) : NEWEST_FIRST;
  const count = args.limit === -1 ? Number.MAX_SAFE_INTEGER - 1 : args.limit;

  let memories: Memory[];
  if (args.trashed || args.follow === 'active' || args.follow === 'all') {
    memories = snapshot.select(filter, { order, limit: count + 1, offset: args.offset });
  } else {
    const hits = snapshot.select(filter, { order }).map((memory) => ({ memory, score: 0 }));
    memories = followChains(snapshot, hits, args.follow, args.offset + count + 1)
      .slice(args.offset)
      .map(({ memory }) => memory);
  }
  return { snapshot, memories: memories.slice(0, count), rest: memories.length > count };
}

export const list = operation({
  name: 'memory_list',
  description:
    'List current memories, newest first, with filters. To answer a question, use memory_hybrid_search.',
  effect: 'reads',
  audience: 'all',
  input: {
    query: words,
    ...inputs.filters,
    limit: limit.default(20).describe(`At most ${MAX_LIMIT}; -1 for all.`),
    sort_by_importance: z.boolean().default(false),
    trashed: z.boolean().default(false).describe('List the trash.'),
    ...inputs.view(120),
  },
  run(args, call) {
    const { snapshot, memories, rest } = listed(args, call);
    const render = (memory: Memory): ReturnType<typeof toView> =>
      fitRecord(call, toView(toRecord(call.store, memory, snapshot), args));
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
    query: words,
    ...inputs.filters,
    limit: limit.default(-1),
    offset: inputs.offset,
    as_of: inputs.asOf,
  },
  run(args, call) {
    const { snapshot, memories, rest } = listed({ ...args, follow: 'active' }, call);
    const { items, paging } = page(
      call,
      memories,
      args.offset,
      (memory) => ({
        id: memory.number,
        preview: preview(memory.content, 80, '...'),
        tags: memory.tags,
        created_at: formatTime(memory.createdAt),
        ...flagsOf(snapshot, memory),
      }),
      rest,
    );
    return { count: items.length, memories: items, ...paging };
  },
});
