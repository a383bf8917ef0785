import { z } from 'zod';
import { review as run } from '../features/review/review';
import { VERDICTS } from '../features/review/settle';
import * as inputs from './inputs';
import { byId } from './idle';
import { operation } from './operation';
import { statements } from './statements';

export const review = operation({
  name: 'memory_review',
  description:
    'Without arguments: the open doubts and contradictions. With outdated or holds: settle statements. With memory_id, match_id and verdict: settle how two memories stand, or overrule the judge. With undo: take a decision back. With decisions: true, recent decisions.',
  effect: 'writes',
  audience: 'core',
  input: {
    memory_id: inputs.id.optional(),
    match_id: inputs.id.optional().describe('May be left out if memory_id has one open item.'),
    verdict: z
      .enum(VERDICTS)
      .optional()
      .describe(
        'update: memory_id replaces match_id. outdated: the reverse. duplicate: memory_id adds nothing. related: both hold. new: unrelated.',
      ),
    outdated: statements({ by: inputs.id.optional() })
      .optional()
      .describe('Now untrue. Without text: its suspects. by defaults to memory_id.'),
    holds: statements({}).optional(),
    undo: z.string().optional().describe('A decision_id.'),
    decisions: z.boolean().default(false),
    limit: z.int().min(1).max(1_000).default(20),
    offset: inputs.offset,
    project: inputs.readProject,
  },
  idle: (args, call) => {
    const acts = (args.undo ?? args.verdict ?? args.outdated ?? args.holds) !== undefined;
    if (!acts) return {};
    const unlisted = 'a call that settles or undoes lists nothing';
    const undone = args.undo !== undefined && 'undo names the decision';
    return {
      ...byId(args, call),
      decisions: unlisted,
      limit: unlisted,
      offset: unlisted,
      memory_id: undone,
      match_id: undone,
    };
  },
  run: (args, call) => run(call, args),
});
