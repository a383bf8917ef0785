import { z } from 'zod';
import { absorbAll } from '../features/absorb/absorb';
import { withProblem } from '../model/rejection';
import { LIMITS } from '../shared/limits';
import * as inputs from './inputs';
import { operation } from './operation';
import { statements } from './statements';

export const absorb = operation({
  name: 'memory_absorb',
  description:
    'Remember facts: decisions with their reasons, rejected approaches, root causes, preferences. Duplicates are skipped, changed statements retired and contradictions flagged. Settle any suspects with memory_review.',
  effect: 'writes',
  audience: 'core',
  input: {
    facts: z.array(inputs.content).min(1).max(LIMITS.factsPerCall),
    kind: inputs.kind.describe('Default: by the wording.'),
    problem: inputs.note.optional().describe('What a rejected approach was meant to solve.'),
    supersedes: statements({})
      .optional()
      .describe('What one fact replaces. With text: only that statement.'),
    source: z.string().max(200).default('manual'),
    confidence: z.number().min(0).max(1).default(0.8),
    context: inputs.note.optional(),
    metadata: inputs.metadata.optional(),
    tags: inputs.tags.optional(),
    dry_run: z.boolean().default(false),
    project: inputs.writeProject,
  },
  idle: ({ metadata = {} }) =>
    Object.fromEntries(
      ['source', 'confidence', 'context'].map((key) => [
        key,
        key in metadata && `metadata.${key} takes its place`,
      ]),
    ),
  run({ facts, supersedes = [], source, confidence, context, dry_run, problem, ...args }, call) {
    const metadata = { source, confidence, ...(context && { context }), ...args.metadata };
    const { texts, kind } = withProblem(facts, problem, args.kind);
    const draft = inputs.draftOf({ ...args, kind, metadata, content: '' }, call);
    return absorbAll(call, { texts, draft, supersedes, dryRun: dry_run });
  },
});
