import { z } from 'zod';
import * as inputs from './inputs';
import { clearEvents, EVENT_TAG, pollEvents } from '../features/events/events';
import { page } from '../features/results/paging';
import { formatTime } from '../shared/time';
import { operation } from './operation';

export const eventsPoll = operation({
  name: 'memory_events_poll',
  description: `The creations and updates of memories tagged "${EVENT_TAG}", newest first: a way for agents to signal each other.`,
  effect: 'reads',
  audience: 'all',
  input: {
    since_timestamp: z.string().optional().describe('Inclusive.'),
    tags_filter: inputs.tags.optional().describe('Any of these.'),
    unconsumed_only: z.boolean().default(true),
    offset: inputs.offset,
    project: inputs.readProject,
  },
  run(args, call) {
    const events = pollEvents(call, args).slice(args.offset);
    const { items, paging } = page(call, events, args.offset, (event) => ({
      id: event.id,
      memory_id: event.memory.number,
      tags: event.tags,
      timestamp: formatTime(event.at),
      consumed: event.consumed,
    }));
    return { count: items.length, events: items, ...paging };
  },
});

export const eventsClear = operation({
  name: 'memory_events_clear',
  description: 'Mark events as consumed.',
  effect: 'writes',
  audience: 'all',
  input: { event_ids: z.array(inputs.id).max(1_000), project: inputs.anyProject },
  run: ({ event_ids }, call) => clearEvents(call, event_ids),
});
