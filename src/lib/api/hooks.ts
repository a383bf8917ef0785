/** What `memora hook` and the briefing resource read. Agents get the text, and never see these. */
import { z } from 'zod';
import * as inputs from './inputs';
import { briefingOf } from '../features/recall/briefing';
import { recallFor } from '../features/warnings/prompt';
import { causeOf } from '../features/warnings/failure';
import { notesOnFiles } from '../features/warnings/file';
import { warnOfPlan } from '../features/warnings/plan';
import { operation, readByPeople } from './operation';

const shown = z.array(z.string()).default([]).describe('The `keys` of earlier results.');
const client = z.string().max(100).optional().describe('`claude-code` or `codex`.');
const loaded = z
  .array(inputs.filePath)
  .optional()
  .describe('The rule files that the client has read itself, from the top of the checkout.');
/** Only its start and end are read, so any length will do. */
const longText = z.string();

const briefing = operation({
  name: 'hook_briefing',
  description:
    'The project’s briefing as text, in at most 1,500 tokens. Agents call memory_context instead.',
  effect: 'reads',
  audience: 'people',
  input: {
    client,
    loaded,
    subagent: z.boolean().default(false).describe('Only rules and rejections, in 600 tokens.'),
  },
  run: (reader, call) => briefingOf(call, reader),
});

const promptRecall = operation({
  name: 'hook_recall',
  description:
    'Up to five memories that bear on a prompt, as text, or none. Agents call memory_hybrid_search instead.',
  effect: 'reads',
  audience: 'people',
  input: { prompt: inputs.query, shown },
  run: ({ prompt, shown }, call) => recallFor(call, prompt, shown),
});

const plan = operation({
  name: 'hook_plan',
  description: 'The rejections and rules that a plan walks into, as text, or none.',
  ...readByPeople,
  input: { plan: longText, shown },
  run: ({ plan, shown }, call) => warnOfPlan(call, plan, shown),
});

const file = operation({
  name: 'hook_file',
  description: 'The notes on some files, and what an edit of them walks into, as text, or none.',
  ...readByPeople,
  input: {
    paths: z.array(inputs.filePath).describe('From the top of the checkout.'),
    edit: longText.optional().describe('The new text.'),
    client,
    loaded,
    shown,
  },
  run: (args, call) => notesOnFiles(call, args),
});

const failure = operation({
  name: 'hook_failure',
  description: 'The recorded cause of a command’s error, as text, or none.',
  ...readByPeople,
  input: { command: longText, error: longText, shown },
  run: (args, call) => causeOf(call, args),
});

export const HOOK_OPERATIONS = [briefing, promptRecall, plan, file, failure] as const;
