/** What `memora hook` and the briefing resource read. Agents get the text, and never see these. */
import { z } from 'zod';
import * as inputs from './inputs';
import { briefingOf } from '../features/recall/briefing';
import { recallFor } from '../features/recall/prompt';
import { operation } from './operation';

const briefing = operation({
  name: 'hook_briefing',
  description:
    'The project’s briefing as text, in at most 1,500 tokens. Agents call memory_context instead.',
  effect: 'reads',
  audience: 'people',
  input: {},
  run: (_, call) => briefingOf(call),
});

const promptRecall = operation({
  name: 'hook_recall',
  description:
    'Up to five memories that bear on a prompt, as text, or none. Agents call memory_hybrid_search instead.',
  effect: 'reads',
  audience: 'people',
  input: {
    prompt: inputs.query,
    shown: z.array(inputs.id).default([]).describe('Ids to leave out.'),
  },
  run: ({ prompt, shown }, call) => recallFor(call, prompt, shown),
});

export const HOOK_OPERATIONS = [briefing, promptRecall] as const;
