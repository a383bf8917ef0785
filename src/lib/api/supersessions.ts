import { z } from 'zod';
import { detect } from '../features/absorb/detect';
import { allOf, not, UNJUDGED } from '../store/queries/conditions';
import * as inputs from './inputs';
import { operation } from './operation';

export const detectSupersessions = operation({
  name: 'memory_detect_supersessions',
  description:
    'Judge similar memories, and find those, or the statements in them, that a newer one replaces. With dry_run: false it retires what absorb would, and opens a review item where the judge is unsure.',
  effect: 'writes',
  audience: 'all',
  input: {
    min_similarity: inputs.fraction.default(0.55),
    limit: z.int().min(1).max(100).default(20).describe('Pairs to judge.'),
    dry_run: z.boolean().default(true),
    tags_any: inputs.tags.optional(),
    min_confidence: inputs.fraction.default(0.75),
    offset: inputs.offset,
    project: inputs.readProject,
  },
  run({ min_similarity: min, min_confidence, dry_run, tags_any, project, ...paging }, call) {
    const filter = allOf(inputs.filterOf({ tags_any, project }, call), not(UNJUDGED));
    return detect(call, { filter, min, minConfidence: min_confidence, dryRun: dry_run, ...paging });
  },
});
