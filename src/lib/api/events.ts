/** Events tell one agent of another's writes. They are read from the log; only clearing one is stored. */
import { z } from 'zod';
import { allOf, LIVE, visibleTo } from '../store/queries/conditions';
import { matching } from '../store/queries/filters';
import { fold } from '../model/fold';
import type { Memory } from '../model/memory';
import type { Store } from '../store/store';
import { digest } from '../text/digest';
import { formatTime, parseTime } from '../shared/time';
import * as inputs from './inputs';
import { operation } from './operation';
import { page } from '../features/results/paging';

const EVENT_TAG = 'shared-cache';

interface MemoryEvent {
  /** Derived from the write, so that it is the same on every replica. */
  id: number;
  memory: Memory;
  tags: string[];
  hlc: number;
  at: number;
  consumed: boolean;
}

/** One for each write that created or edited a memory and left it with the tag; the newest first. */
function eventsOf(store: Store, project: string): MemoryEvent[] {
  const tagged = matching({ tags_any: [EVENT_TAG] }, store.now());
  const memories = store.present.select(allOf(visibleTo(project), LIVE, tagged));
  return memories
    .flatMap((memory) => {
      const entries = store.history.entries(memory.uid);
      const cleared = new Set(
        entries.flatMap(({ payload }) => (payload.kind === 'consume' ? [payload.event] : [])),
      );
      const edits = entries.filter(
        ({ payload }) =>
          ['create', 'tag', 'meta'].includes(payload.kind) ||
          (payload.kind === 'set' && payload.field === 'content'),
      );
      return edits.flatMap(({ hlc, at }, index) => {
        if (edits[index + 1]?.hlc === hlc) return [];
        const tags = fold(edits.slice(0, index + 1)).memory?.tags ?? [];
        const id = 1 + parseInt(digest(`${memory.uid} ${hlc}`).slice(0, 11), 16);
        return tags.includes(EVENT_TAG)
          ? [{ id, memory, tags, hlc, at, consumed: cleared.has(id) }]
          : [];
      });
    })
    .sort((a, b) => b.hlc - a.hlc || b.memory.number - a.memory.number);
}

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
  run({ since_timestamp, tags_filter = [], unconsumed_only, offset, project }, call) {
    const { store } = call;
    const since = since_timestamp
      ? parseTime('since_timestamp', since_timestamp, store.now()).start
      : 0;
    const events = eventsOf(store, project ?? call.project).filter(
      ({ at, consumed, tags }) =>
        at >= since &&
        !(unconsumed_only && consumed) &&
        (tags_filter.length === 0 || tags_filter.some((tag) => tags.includes(tag))),
    );
    const { items, paging } = page(call, events.slice(offset), offset, (event) => ({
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
  run({ event_ids }, call) {
    const events = eventsOf(call.store, '*').filter(
      ({ id, consumed }) => !consumed && event_ids.includes(id),
    );
    return call.write((tx) => {
      for (const { memory, id } of events) tx.consume(memory.uid, id);
      return { cleared: events.length };
    });
  },
});
