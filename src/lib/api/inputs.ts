/** Arguments that several operations share. */
import { content, id, memoryText, metadata, projectName, query, tags } from '../model/schemas';
import { z } from 'zod';
import { ALL_PROJECTS, homeOf } from '../model/projects';
import { invalid } from '../shared/errors';
import type { Draft, Metadata } from '../model/payloads';
import { FOLLOW_MODES } from '../search/follow';
import { allOf, visibleTo, type Where } from '../store/queries/conditions';
import { matching, type Filters } from '../store/queries/filters';
import { assertComparable } from '../store/queries/metadata-filters';
import { NOTES, type NoteKind } from '../model/kinds';
import { normaliseMetadata, withGivenKind } from '../model/metadata';
import { parseTime } from '../shared/time';
import type { Call } from '../features/call';
import { RECORD_FIELDS } from '../features/results/records';

export { content, id, memoryText, metadata, query, tags };

export const uids = z.array(z.string().min(1));
export const offset = z.int().min(0).default(0);
export const fraction = z.number().min(0).max(1);
export const filePath = z.string().min(1).max(4_096);
export const kind = z.enum(NOTES).optional();
export const note = z.string().max(2_000);

export const writeProject = projectName
  .optional()
  .describe('Default: yours. All projects see "global".');
export const readProject = projectName.optional().describe('Default: yours and global. "*": all.');
/** Calls by id work across projects, so they take the argument and have no use for it. */
export const anyProject = projectName.optional();

export const filters = {
  metadata_filters: metadata.optional(),
  date_from: z.string().optional().describe('ISO time, or an age: 7d, 3m, 1y.'),
  date_to: z.string().optional(),
  tags_any: tags.optional(),
  tags_all: tags.optional(),
  tags_none: tags.optional(),
  project: readProject,
};

export const words = z
  .string()
  .max(1_000)
  .optional()
  .describe('Every word must occur in the text, tags or metadata.');

export const asOf = z.string().optional().describe('What was current at this time.');
export const fields = z.array(z.enum(RECORD_FIELDS)).optional();

export const view = {
  content_mode: z.enum(['preview', 'full']).default('preview'),
  preview_chars: z.int().min(1).default(120),
  fields,
  follow: z.enum(FOLLOW_MODES).default('active').describe('active hides superseded versions.'),
  as_of: asOf,
  offset,
};

export function filterOf(args: Filters & { project?: string }, call: Call): Where {
  assertComparable(args.metadata_filters ?? {}, (condition) => call.store.present.has(condition));
  return allOf(visibleTo(args.project ?? call.project), matching(args, call.store.now()));
}

export function timeOf(args: { as_of?: string }, call: Call): number | undefined {
  return args.as_of === undefined
    ? undefined
    : parseTime('as_of', args.as_of, call.store.now()).end;
}

/** Which memories a list or a search looks at, and at what time. */
export function scopeOf(
  args: Filters & { project?: string; as_of?: string },
  call: Call,
): { filter: Where; asOf?: number } {
  return { filter: filterOf(args, call), asOf: timeOf(args, call) };
}

/** `path` goes before the argument's name in errors, as `entries[3].` does. */
export function draftOf(
  args: {
    content: string;
    metadata?: Metadata;
    tags?: string[];
    kind?: NoteKind;
    project?: string;
  },
  call: Call,
  path = '',
): Draft {
  if (args.project === ALL_PROJECTS)
    throw invalid(`${path}project`, 'a write needs one project, or "global".');
  return {
    project: homeOf(args.project ?? call.project),
    content: args.content,
    tags: [...new Set(args.tags)],
    metadata: withGivenKind(normaliseMetadata(args.metadata ?? {}, `${path}metadata`), args.kind),
  };
}
