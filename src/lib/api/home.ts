/** What a project's home in the app reads and does. */
import { z } from 'zod';
import { replaceNote } from '../features/review/replace';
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

const replace = operation({
  name: 'app_replace',
  description: 'It replaces an outdated note with a person’s words. Agents call memory_absorb.',
  effect: 'writes',
  audience: 'people',
  input: { memory_id: inputs.id, content: inputs.memoryText, tags: inputs.tags.optional() },
  run: ({ memory_id, content, tags = [] }, call) => replaceNote(call, memory_id, { content, tags }),
});

export const HOME_OPERATIONS = [home, briefing, replace] as const;
