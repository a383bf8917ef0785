import { z } from 'zod';
import * as inputs from './inputs';
import { contextOf } from '../features/digest/context';
import { DIGEST_DEFAULTS, digestOf } from '../features/digest/digest';
import { FOLLOW_MODES } from '../search/follow';
import { LIMITS } from '../shared/limits';
import { operation } from './operation';

export const context = operation({
  name: 'memory_context',
  description:
    'For the start of work: what was rejected or replaced, unsettled contradictions, the memories that bear on your task, and the project’s open TODOs and issues.',
  effect: 'reads',
  audience: 'core',
  input: {
    query: z
      .string()
      .trim()
      .max(LIMITS.queryChars)
      .optional()
      .describe('Your task. Without it: the most important and recent.'),
    limit: z.int().min(1).max(100).default(25),
    budget_chars: z.int().min(1_000).default(12_000),
    preview_chars: z.int().min(80).default(400),
    include_digest: z.boolean().default(true),
    follow: z.enum(FOLLOW_MODES).default('active'),
    use_llm: z
      .boolean()
      .default(true)
      .describe('false is quicker, and collapses only equal texts.'),
    ...inputs.filters,
  },
  run: (args, call) => contextOf(call, inputs.filterOf(args, call), args),
});

export const digest = operation({
  name: 'memory_digest',
  description:
    'All about a topic: what was rejected or replaced and by what, unsettled contradictions, current memories, open TODOs and issues, version chains and links. Call it before you propose a design.',
  effect: 'reads',
  audience: 'core',
  input: {
    topic: inputs.query,
    k: z.int().min(1).max(100).default(DIGEST_DEFAULTS.k),
    budget_chars: z.int().min(1_000).default(DIGEST_DEFAULTS.budget_chars),
    preview_chars: z.int().min(40).default(DIGEST_DEFAULTS.preview_chars),
    include_lineage: z.boolean().default(DIGEST_DEFAULTS.include_lineage),
    include_todos: z.boolean().default(DIGEST_DEFAULTS.include_todos),
    include_related_hops: z.int().min(0).default(DIGEST_DEFAULTS.include_related_hops),
    seed_ids: z.array(inputs.id).max(100).optional().describe('Always included.'),
    synthesize: z.boolean().default(false).describe('Needs a chat model.'),
    debug: z.boolean().default(false),
    ...inputs.filters,
  },
  run: (args, call) => digestOf(call, inputs.filterOf(args, call), args),
});
