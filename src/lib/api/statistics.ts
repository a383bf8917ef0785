import { z } from 'zod';
import * as inputs from './inputs';
import { insightsOf } from '../features/statistics/insights';
import { statsOf } from '../features/statistics/stats';
import { embedderSuggestion } from '../search/multilingual';
import { operation } from './operation';

export const stats = operation({
  name: 'memory_stats',
  description:
    'Counts of memories, tags and open review items. For the whole store: whether the models are ready, and what is pending (to embed or judge).',
  effect: 'reads',
  audience: 'core',
  input: { project: inputs.readProject },
  run: ({ project }, call) => ({
    ...statsOf(call, project),
    models: call.store.models.status(),
    suggestion: embedderSuggestion(call.store),
  }),
});

export const insights = operation({
  name: 'memory_insights',
  description:
    'What was stored in a period, which TODOs and issues are open or stale, and which memories look like duplicates.',
  effect: 'reads',
  audience: 'all',
  input: {
    period: z.string().default('7d').describe('An age such as 7d, 3m or 1y, or a start date.'),
    include_llm_analysis: z.boolean().default(true).describe('Needs a loaded language model.'),
    project: inputs.readProject,
  },
  run: (args, call) => insightsOf(call, args.period, args.include_llm_analysis, args.project),
});
