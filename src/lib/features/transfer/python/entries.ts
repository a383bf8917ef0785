/** A memory as the Python Memora holds it: a row of its database, or an entry of its JSON export. */
import { z } from 'zod';
import { isWork } from '../../../model/items';
import { ALL_PROJECTS } from '../../../model/projects';
import { Unreadable } from '../../../shared/errors';
import { LIMITS } from '../../../shared/limits';
import type { Metadata } from '../../../model/payloads';
import { mentionedNumbers } from '../../../store/log/transaction';
import * as schemas from '../../../model/schemas';
import { isDocumentPart } from '../../../model/documents';
import { normaliseMetadata } from '../../../model/metadata';
import { digest } from '../../../shared/digest';
import { parseTime } from '../../../shared/time';
import { checked, parseJson } from '../../../text/decode';
import type { Job } from '../job';
import type { IncomingRecord } from '../records';
import { takeImages } from './images';
import { linkRecords, type Ref } from './links';
import { quoteOnce } from '../../../model/lineage';

export interface PlacedEntry {
  position: string;
  entry: unknown;
}

export interface EntryOptions {
  /** Puts every entry into the given project, even one that names its own. */
  forceProject?: boolean;
  /** Gives a record its uid, before anything points to it. */
  identify?: (record: IncomingRecord, position: string) => string;
}

/** The database holds as text what the export holds as JSON. */
function unpacked(value: unknown): unknown {
  if (typeof value !== 'string') return value;
  try {
    return value.trim() ? parseJson(value) : null;
  } catch {
    return value;
  }
}

const ENTRY = z.object({
  id: z.coerce.number().int().min(1).max(999_999_999).optional().catch(undefined),
  content: z
    .string()
    .max(LIMITS.documentChars, { abort: true })
    .refine((text) => text.trim() !== '', 'is empty')
    .refine((text) => !text.includes('\0'), 'holds a NUL character, as binary data does'),
  metadata: z.preprocess(
    unpacked,
    z.record(z.string(), z.unknown(), 'is not a JSON object').nullish(),
  ),
  importance: z.number().min(0).optional().catch(undefined),
  retired_reason: z.string().optional(),
  content_offset: z
    .undefined('the text is cut, as in a page of results. Use `memora export`')
    .optional(),
  project: z.unknown().optional(),
  tags: z.unknown().optional(),
  outdated: z.array(z.object({ text: z.string().min(1), replaced_by: z.int() })).default([]),
  related: z.unknown().optional(),
  created_at: z.unknown().optional(),
  updated_at: z.unknown().optional(),
});

const TAGS = z.preprocess(
  unpacked,
  z
    .array(
      z
        .string()
        .trim()
        .max(2 * LIMITS.tagChars),
    )
    .nullish(),
);
const REFS = z.preprocess(unpacked, z.array(z.unknown()).nullish());
const REF = z.object({
  id: z.coerce.number(),
  score: z.coerce.number().catch(0),
  edge_type: z.string().catch('related_to'),
});

const OLD_STATUSES = new Map<unknown, Metadata>([
  ['resolved', { status: 'closed', closed_reason: 'complete' }],
  ['completed', { status: 'closed', closed_reason: 'complete' }],
  ['wontfix', { status: 'closed', closed_reason: 'not_planned' }],
  ['in_progress', { status: 'open' }],
]);

/** Until 0.4.5, every project's typed tags began with `memora/`, which thus names no project. */
const TYPED_TAG = /^(?!memora\/)([^/]+)\/(?:todos|issues|sections|documents)$/;

export async function readEntries(
  job: Job,
  file: string,
  entries: PlacedEntry[],
  project: string,
  { forceProject = false, identify }: EntryOptions = {},
): Promise<IncomingRecord[]> {
  const refs = new Map<IncomingRecord, Ref[]>();
  const gone = new Map<IncomingRecord, Read['outdated']>();
  const byNumber = new Map<number, IncomingRecord>();
  for (const { position, entry } of entries) {
    try {
      const notes: string[] = [];
      const read = readEntry(job, entry, project, forceProject, notes);
      for (const note of notes) job.note(file, position, note);
      if (!read) continue;
      const { record } = read;
      if (identify) record.uid = identify(record, position);
      refs.set(record, read.refs);
      gone.set(record, read.outdated);
      if (record.number && !byNumber.has(record.number)) byNumber.set(record.number, record);
    } catch (error) {
      job.reject(file, position, error);
    }
    await job.breathe();
  }

  for (const record of refs.keys()) {
    for (const digits of mentionedNumbers(record.draft.content)) {
      const uid = byNumber.get(Number(digits))?.uid;
      if (uid) record.mentions[digits] = uid;
    }
  }
  for (const [record, outdated] of gone) {
    record.outdated = outdated.flatMap(({ text, replaced_by }) => {
      const by = byNumber.get(replaced_by)?.uid;
      const quote = quoteOnce(record.draft.content, text);
      return by && quote ? [{ ...quote, by }] : [];
    });
  }
  linkRecords(refs, byNumber);
  return [...refs.keys()];
}

interface Read {
  record: IncomingRecord;
  refs: Ref[];
  outdated: z.output<typeof ENTRY>['outdated'];
}

function readEntry(
  job: Job,
  given: unknown,
  fallback: string,
  forceProject: boolean,
  notes: string[],
): Read | undefined {
  const entry = checked(ENTRY, given);
  if (entry.metadata?.import_attempt) {
    notes.push('was left out: it is from an import that the Python Memora never finished.');
    return undefined;
  }
  const { metadata, attachments } = takeImages(entry.metadata ?? {}, notes);
  if (isWork(metadata)) Object.assign(metadata, OLD_STATUSES.get(metadata.status));

  // The Python Memora serves a memory whose tags or dates are garbled, so it moves too.
  const keepAside = (key: string, value: unknown): undefined => {
    metadata[`${key}_invalid`] = value;
    notes.push(`${key}: cannot be read, and is kept as metadata.${key}_invalid.`);
  };
  const timeOf = (key: 'created_at' | 'updated_at'): number | undefined => {
    try {
      return entry[key] ? parseTime(key, String(entry[key]), job.store.now()).start : undefined;
    } catch {
      return keepAside(key, entry[key]);
    }
  };
  const [createdAt, updatedAt] = [timeOf('created_at'), timeOf('updated_at')];
  const listed = TAGS.safeParse(entry.tags);
  if (!listed.success) keepAside('tags', entry.tags);
  const tags = [...new Set(listed.data?.filter(Boolean))];
  const related = REFS.safeParse(entry.related);
  if (!related.success)
    notes.push('related: cannot be read. Only links that others hold to it are kept.');

  const named = [entry.project, metadata.project, ...tags.map((tag) => TYPED_TAG.exec(tag)?.[1])]
    .map((name) => schemas.projectName.safeParse(name).data)
    .find((name) => name !== undefined && name !== ALL_PROJECTS);
  const project = job.store.projects.current.nameOf(forceProject ? fallback : (named ?? fallback));
  const lasting = job.store.projects.current.lastingName(project);
  const content = (
    isDocumentPart({ metadata }) ? entry.content : entry.content.trim()
  ).toWellFormed();
  if (JSON.stringify(tags).length > LIMITS.metadataChars)
    throw new Unreadable('tags: are too many.');
  const draft = {
    project,
    ...job.redactor.value({ content, tags, metadata: normaliseMetadata(metadata) }),
  };

  const record: IncomingRecord = {
    // The same for a store's database and for its JSON export.
    uid: digest(JSON.stringify(['python', lasting, entry.id, createdAt, draft.content])),
    draft,
    number: entry.id,
    createdAt,
    updatedAt,
    importance: entry.importance,
    trashed: entry.retired_reason,
    mentions: {},
    links: new Map(),
    attachments,
  };
  return {
    record,
    outdated: entry.outdated,
    refs: (related.data ?? []).flatMap((ref) => REF.safeParse(ref).data ?? []),
  };
}
