import { z } from 'zod';
import { pick } from '../features/suggestions/pick';
import { PASSAGE_CHARS } from '../shared/suggestions';
import { operation, readByPeople } from './operation';

const text = z.string().max(PASSAGE_CHARS);

export const capture = operation({
  ...readByPeople,
  name: 'hook_capture',
  description:
    'Of some prompts, replies and commit messages, those that may hold a lesson, redacted. It stores nothing.',
  unmarked: true,
  input: {
    passages: z.array(
      z.strictObject({
        from: z.enum(['prompt', 'reply', 'commit', 'revert']),
        ref: z.string(),
        at: z.number(),
        text,
        before: text.optional(),
        interrupted: z.boolean().optional(),
        recent: z.boolean().optional(),
      }),
    ),
    limit: z.int().min(1),
    seen: z.array(z.string()).default([]).describe('The ids of earlier suggestions.'),
    floor: z.number().optional().describe('The score to beat.'),
  },
  run: (args, call) => ({ project: call.project, suggestions: pick(call, args) }),
});
