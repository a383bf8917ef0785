/** What a project's home in the app reads. */
import { z } from 'zod';
import { HOME_LISTS, homeOf } from '../features/views/home';
import { briefingFor } from '../features/views/home-briefing';
import { newName } from '../model/schemas';
import * as inputs from './inputs';
import { operation, readByPeople } from './operation';

const drift = z.strictObject({
  anchor: z.string(),
  state: z.enum(['gone', 'moved', 'changed']),
  now: z.string().optional(),
});

const home = operation({
  ...readByPeople,
  name: 'app_home',
  description: 'A project’s rules, rejections and warnings, and what waits for a person there.',
  input: {
    project: newName,
    drifted: z.array(inputs.id).default([]),
    most: z.partialRecord(z.enum(HOME_LISTS), z.int().min(1)).default({}),
  },
  run: (args, call) => homeOf(call, args),
});

const briefing = operation({
  ...readByPeople,
  name: 'app_briefing',
  description: 'The briefing that a client would get in a project, for the app.',
  input: {
    project: newName,
    client: z.string().max(100).optional(),
    drift: z.array(z.strictObject({ id: inputs.id, drift: z.array(drift) })).default([]),
  },
  run: (args, call) => briefingFor(call, args),
});

export const HOME_OPERATIONS = [home, briefing] as const;
