import { z } from 'zod';
import { warnOfPlan } from '../features/warnings/plan';
import { rate, recentWarnings } from '../features/warnings/record';
import * as inputs from './inputs';
import { operation, readByPeople } from './operation';

const CLEAR = 'No step was found to go against a stored rejection or rule.';

export const checkPlan = operation({
  name: 'memory_check_plan',
  description: 'Find the rejections and rules that a plan goes against.',
  effect: 'reads',
  audience: 'core',
  input: { plan: inputs.content },
  async run({ plan }, call) {
    const { ids, text } = await warnOfPlan(call, plan, []);
    return { ids, text: text || CLEAR };
  },
});

const list = operation({
  name: 'warnings_list',
  description: 'It lists the warnings that agents were given lately, for the app.',
  ...readByPeople,
  input: { project: inputs.readProject },
  run: ({ project }, call) => ({ warnings: recentWarnings(call, project ?? call.project) }),
});

const rateWarning = operation({
  name: 'warnings_rate',
  description: 'It marks a memory’s warning as unhelpful, or takes such marks back.',
  effect: 'writes',
  audience: 'people',
  input: {
    memory_id: inputs.id,
    helpful: z.boolean(),
    keep: z.int().min(0).default(0).describe('With helpful: how many of the marks stay.'),
  },
  idle: ({ helpful }) => ({ keep: !helpful && 'a mark is added' }),
  run: ({ memory_id, helpful, keep }, call) => rate(call, memory_id, helpful, keep),
});

export const WARNING_OPERATIONS = [list, rateWarning] as const;
