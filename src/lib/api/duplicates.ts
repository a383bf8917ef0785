import { z } from 'zod';
import * as inputs from './inputs';
import { ALIKE, duplicatesIn, sideOf } from '../features/tidy/duplicates';
import { mergeInto, STRATEGIES } from '../features/tidy/merge';
import { byId } from './idle';
import { operation } from './operation';

export const findDuplicates = operation({
  name: 'memory_find_duplicates',
  description:
    'Current memories that look alike, the closest pair first, each with a verdict and what differs. Join a pair with memory_merge, or dismiss it with memory_review, verdict "related".',
  effect: 'reads',
  audience: 'core',
  input: {
    min_similarity: inputs.fraction.default(ALIKE),
    max_similarity: inputs.fraction.default(1),
    limit: z.int().min(1).max(1_000).default(10),
    use_llm: z.boolean().default(true),
    offset: inputs.offset,
    project: inputs.readProject,
  },
  run: (args, call) => duplicatesIn(call, args, sideOf),
});

export const mergeMemories = operation({
  name: 'memory_merge',
  description:
    'Join two memories into the target, which gains the source’s tags and links. The source stays in its history. memory_review with undo takes it back.',
  effect: 'writes',
  audience: 'core',
  input: {
    source_id: inputs.id,
    target_id: inputs.id,
    merge_strategy: z
      .enum(STRATEGIES)
      .default('append')
      .describe('replace: only the source’s text. keep: only the target’s.'),
    project: inputs.anyProject,
  },
  idle: byId,
  run: (args, call) => mergeInto(call, args.source_id, args.target_id, args.merge_strategy),
});
