/** Events tell one agent of another's writes. They are read from the log; only clearing one is stored. */
import { allOf, LIVE, visibleTo, withAnyTag } from '../../store/queries/conditions';
import { tagsAfter } from '../../model/fold';
import type { Memory } from '../../model/memory';
import type { Store } from '../../store/store';
import { digest } from '../../shared/digest';
import { tagKeys } from '../../text/comparable';
import { parseTime } from '../../shared/time';
import type { Call } from '../call';

export const EVENT_TAG = 'shared-cache';

interface MemoryEvent {
  /** Derived from the write, so that it is the same on every replica. */
  id: number;
  memory: Memory;
  tags: string[];
  hlc: number;
  at: number;
  consumed: boolean;
}

interface Poll {
  since_timestamp?: string;
  tags_filter?: string[];
  unconsumed_only: boolean;
  project?: string;
}

function hasAny(tags: string[], wanted: string[]): boolean {
  const keys = tags.flatMap(tagKeys);
  return wanted.flatMap(tagKeys).some((key) => keys.includes(key));
}

/** One for each write that created or edited a memory and left it with the tag; the newest first. */
function eventsOf(store: Store, project: string): MemoryEvent[] {
  const tagged = withAnyTag([EVENT_TAG]);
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
      let tags: string[] = [];
      return edits.flatMap(({ hlc, at, payload }, index) => {
        tags = tagsAfter(tags, payload);
        if (edits[index + 1]?.hlc === hlc) return [];
        const id = 1 + parseInt(digest(`${memory.uid} ${hlc}`).slice(0, 11), 16);
        return hasAny(tags, [EVENT_TAG])
          ? [{ id, memory, tags, hlc, at, consumed: cleared.has(id) }]
          : [];
      });
    })
    .sort((a, b) => b.hlc - a.hlc || b.memory.number - a.memory.number);
}

export function pollEvents(
  call: Call,
  { since_timestamp, tags_filter = [], unconsumed_only, project }: Poll,
): MemoryEvent[] {
  const { store } = call;
  const since = since_timestamp
    ? parseTime('since_timestamp', since_timestamp, store.now()).start
    : 0;
  return eventsOf(store, project ?? call.project).filter(
    ({ at, consumed, tags }) =>
      at >= since &&
      !(unconsumed_only && consumed) &&
      (tags_filter.length === 0 || hasAny(tags, tags_filter)),
  );
}

export function clearEvents(call: Call, event_ids: number[]): { cleared: number } {
  const events = eventsOf(call.store, '*').filter(
    ({ id, consumed }) => !consumed && event_ids.includes(id),
  );
  return call.write((tx) => {
    for (const { memory, id } of events) tx.consume(memory.uid, id);
    return { cleared: events.length };
  });
}
