/** Writes the lossless export: the log, and after it the memories as they are now, for other readers. */
import { outdatedOf } from '../results/records';
import { MemoraError } from '../../shared/errors';
import type { Memory } from '../../model/memory';
import type { Store } from '../../store/store';
import { formatTime } from '../../shared/time';
import {
  ARCHIVE_FORMAT,
  ARCHIVE_VERSION,
  IMPORTER,
  type ArchivedTransaction,
} from './archive-format';
import {
  nextMemories,
  PART_CHARS,
  PART_ITEMS,
  START,
  type Cursor,
  type ExportPart,
} from './export';

/** Each transaction and each memory is one line, so that exports can be searched and compared. */
export function archivePart(store: Store, from: Cursor | undefined): ExportPart {
  const cursor = { ...(from ?? START) };
  let text = from ? '' : `{"format":"${ARCHIVE_FORMAT}","version":${ARCHIVE_VERSION},"log":[`;
  let finished = false;
  if (!cursor.logDone) text += logLines(store, cursor);
  else {
    const before = cursor.memories;
    const memories = nextMemories(store, cursor);
    text += memories.map((memory, index) => line(before + index, describe(store, memory))).join('');
    finished = memories.length === 0;
    if (finished) text += `\n],"count":${cursor.memories}}\n`;
  }
  const total = store.history.size();
  return {
    pieces: [{ path: 'memora-export.json', text }],
    next: finished ? undefined : cursor,
    done: finished ? total : cursor.passed + cursor.memories,
    total,
  };
}

function line(index: number, value: unknown): string {
  return `${index > 0 ? ',' : ''}\n${JSON.stringify(value)}`;
}

function logLines(store: Store, cursor: Cursor): string {
  const envelopes = store.history.envelopesAfter(cursor, PART_ITEMS);
  let text = '';
  for (const { id, agent, ...envelope } of envelopes) {
    const changes = changesOf(store, id);
    if (changes.length > 0)
      text += line(cursor.given++, { ...envelope, agent: agent ?? undefined, changes });
    Object.assign(cursor, {
      hlc: envelope.hlc,
      request: envelope.request,
      passed: cursor.passed + 1,
    });
    if (text.length > PART_CHARS) break;
  }
  if (envelopes.length > 0) return text;

  // Ordinary writes land after the cursor and are taken along. An import or a late tab may not.
  if (store.history.countTransactions() > cursor.passed) {
    throw new MemoraError(
      'store_changed',
      'Older history arrived during the export, from an import or another browser. Export again.',
    );
  }
  cursor.logDone = true;
  return '\n],"memories":[';
}

/** Without what was purged, and without what only means something on this machine. */
function changesOf({ history }: Store, batch: number): ArchivedTransaction['changes'] {
  return history.changesOf(batch).map(({ uids, payload, number }) => {
    if (payload.kind === 'set' && payload.field === 'unjudged') payload.value &&= IMPORTER;
    if (payload.kind === 'create') {
      payload.number = number ?? payload.number;
      payload.unjudged &&= IMPORTER;
    }
    return { uids, payload: { ...payload } };
  });
}

function describe({ present }: Store, memory: Memory): object {
  const { number, uid, project, content, tags, metadata, importance } = memory;
  const timeOf = (time: number | null): string | null => (time === null ? null : formatTime(time));
  return {
    id: number,
    uid,
    project,
    content,
    tags,
    metadata,
    importance,
    ...(memory.pinned && { pinned: true }),
    created_at: timeOf(memory.createdAt),
    updated_at: timeOf(memory.updatedAt),
    trashed_at: timeOf(memory.trashedAt),
    superseded: memory.superseded,
    outdated: outdatedOf(present, memory),
    same_as: memory.sameAs && present.numberOf(memory.sameAs),
    related: present.allEdges(uid).map((edge) => ({ id: edge.number, edge_type: edge.type })),
  };
}
