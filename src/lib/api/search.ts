import { z } from 'zod';
import type { Follow } from '../search/follow';
import { DEFAULT_SEMANTIC_WEIGHT } from '../search/rank';
import { search, type SearchRequest, type SearchResult } from '../search/search';
import type { Filters } from '../store/queries/filters';
import * as inputs from './inputs';
import type { Call } from '../features/call';
import { operation } from './operation';
import { fitRecord, page, type Paging } from '../features/results/paging';
import {
  round,
  toRecord,
  toView,
  viewWarnings,
  warningOf,
  type View,
  type ViewedRecord,
  type Warned,
} from '../features/results/records';

const count = z.int().min(1).max(1_000).optional();

interface SearchArguments extends Filters, View {
  query: string;
  project?: string;
  follow: Follow;
  as_of?: string;
  offset: number;
  min_score?: number;
}

export interface Found {
  score: number;
  memory: ViewedRecord;
}

export interface SearchResults extends Paging, Warned {
  count: number;
  /** Bare records instead, when `fields` is given without `score`. */
  results: Found[];
}

function answer(
  args: SearchArguments,
  call: Call,
  how: Pick<SearchRequest, 'mode' | 'limit'> & Partial<SearchRequest>,
): Promise<SearchResults> {
  const { query, follow, min_score: minScore } = args;
  const request = { ...how, ...inputs.scopeOf(args, call), query, follow, minScore };
  return search(call.store, { ...request, limit: args.offset + how.limit }, (result) =>
    toResults(result, args, call),
  );
}

function toResults(
  { hits, snapshot, warnings }: SearchResult,
  args: SearchArguments,
  call: Call,
): SearchResults {
  const bare = args.fields?.length && !args.fields.includes('score');
  const { items, paging } = page(call, hits.slice(args.offset), args.offset, (hit) => {
    const memory = fitRecord(call, toView(toRecord(call.store, hit.memory, snapshot), args));
    return bare ? memory : { score: round(hit.score), memory };
  });
  const warning = warningOf([...warnings, ...viewWarnings(args)]);
  return { count: items.length, results: items as Found[], ...paging, ...warning };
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
    ...inputs.filters,
    ...inputs.view(300),
  },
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
    ...inputs.filters,
    ...inputs.view(300),
  },
  run: (args, call) =>
    answer(args, call, { mode: 'semantic', limit: args.limit ?? args.top_k ?? 5 }),
});
