import { z } from 'zod';
import type { Follow } from '../search/follow';
import { DEFAULT_SEMANTIC_WEIGHT } from '../search/rank';
import { search, type SearchRequest } from '../search/search';
import type { Filters } from '../store/queries/filters';
import * as inputs from './inputs';
import type { Call } from '../features/call';
import { inView, type Idle } from './idle';
import { operation } from './operation';
import { toResults, type SearchResults } from '../features/results/hits';
import type { View } from '../features/results/records';

const count = z.int().min(1).max(1_000).optional();
const view = { ...inputs.view, preview_chars: z.int().min(1).optional() };

interface SearchArguments extends Filters, Omit<View, 'preview_chars'> {
  preview_chars?: number;
  query: string;
  project?: string;
  follow: Follow;
  as_of?: string;
  offset: number;
  min_score?: number;
}

function idle(
  args: SearchArguments & { limit?: number; top_k?: number },
): Idle<'top_k' | 'preview_chars'> {
  const { limit, top_k } = args;
  return {
    ...inView(args),
    top_k: limit !== undefined && limit !== top_k && 'limit takes its place',
  };
}

function answer(
  args: SearchArguments,
  call: Call,
  how: Pick<SearchRequest, 'mode' | 'limit'> & Partial<SearchRequest>,
): Promise<SearchResults> {
  const { query, follow, min_score: minScore } = args;
  const request = { ...how, ...inputs.scopeOf(args, call), query, follow, minScore };
  return search(call.store, { ...request, offset: args.offset }, (found) =>
    toResults(call, found, args),
  );
}

export const hybridSearch = operation({
  name: 'memory_hybrid_search',
  description:
    'Search by meaning and keywords: the best way to recall. Use it before deciding, debugging or proposing. It gives what is current; a hit says if it is contradicted_by or possibly_replaced_by another.',
  effect: 'reads',
  audience: 'core',
  input: {
    query: inputs.query,
    limit: count.describe('Default 10.'),
    top_k: count,
    semantic_weight: z.number().min(0).max(1).default(DEFAULT_SEMANTIC_WEIGHT),
    min_score: z.number().default(0),
    rerank: z.boolean().default(false).describe('Slower, and orders the best hits better.'),
    kind: inputs.kind,
    ...inputs.filters,
    ...view,
  },
  idle,
  run: (args, call) =>
    answer(args, call, {
      mode: 'hybrid',
      limit: args.limit ?? args.top_k ?? 10,
      semanticWeight: args.semantic_weight,
      rerank: args.rerank,
    }),
});

export const semanticSearch = operation({
  name: 'memory_semantic_search',
  description: 'Search by meaning alone. The score is the cosine.',
  effect: 'reads',
  audience: 'core',
  input: {
    query: inputs.query,
    limit: count.describe('Default 5.'),
    top_k: count,
    min_score: z.number().optional(),
    kind: inputs.kind,
    ...inputs.filters,
    ...view,
  },
  idle,
  run: (args, call) =>
    answer(args, call, { mode: 'semantic', limit: args.limit ?? args.top_k ?? 5 }),
});
