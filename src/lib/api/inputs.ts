/** Arguments that several operations share. */
import { z } from 'zod';
import { ALL_PROJECTS, homeOf } from '../model/projects';
import { invalid } from '../shared/errors';
import { LIMITS } from '../shared/limits';
import type { Draft, Metadata } from '../model/payloads';
import { FOLLOW_MODES } from '../search/follow';
import { allOf, visibleTo, type Where } from '../store/queries/conditions';
import { matching, type Filters } from '../store/queries/filters';
import { normaliseMetadata } from '../model/metadata';
import { parseTime } from '../shared/time';
import type { Call } from '../features/call';
import { RECORD_FIELDS } from '../features/results/records';

const PROJECT_NAME = /^(?:[a-z0-9_-]{1,64}|\*)$/;

const hasNoNul = (text: string): boolean => !text.includes('\0');
const NUL_MESSAGE = 'holds a NUL character, as binary data does. Send text.';

export const id = z.int().min(1);

export const content = z
  .string()
  .trim()
  .min(1)
  .refine(
    (text) =>
      text.length <= LIMITS.contentChars ||
      (text.length <= 2 * LIMITS.contentChars && [...text].length <= LIMITS.contentChars),
    {
      message: `must have at most ${LIMITS.contentChars} characters. Split it up.`,
      abort: true,
    },
  )
  .refine(hasNoNul, NUL_MESSAGE)
  .overwrite((text) => text.replace(/\n{3,}/g, '\n\n'));

export const memoryText = content.min(3);

const tag = z
  .string()
  .trim()
  .min(1)
  .refine(
    (text) => [...text].length <= LIMITS.tagChars,
    `must have at most ${LIMITS.tagChars} characters.`,
  )
  .refine(hasNoNul, NUL_MESSAGE);

export const tags = z.array(tag).max(LIMITS.tagsPerMemory);
export const metadata = z.record(z.string(), z.unknown());
export const query = z.string().trim().min(1).max(LIMITS.queryChars);
export const offset = z.int().min(0).default(0);
export const fraction = z.number().min(0).max(1);
export const filePath = z.string().min(1).max(4_096);
export const note = z.string().max(2_000);

const projectName = z
  .string()
  .trim()
  .toLowerCase()
  .regex(PROJECT_NAME, 'must be 1 to 64 of a-z, 0-9, _ and -, or "global", or "*" to read all.');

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

export const asOf = z.string().optional().describe('What was current at this time.');
export const fields = z.array(z.enum(RECORD_FIELDS)).optional();

// The type is zod's own, and too long to spell out.
// eslint-disable-next-line @typescript-eslint/explicit-function-return-type
export function view(previewChars: number) {
  return {
    content_mode: z.enum(['preview', 'full']).default('preview'),
    preview_chars: z.int().min(1).default(previewChars),
    fields,
    follow: z.enum(FOLLOW_MODES).default('active').describe('active hides superseded versions.'),
    as_of: asOf,
    offset,
  };
}

export function filterOf(args: Filters & { project?: string }, call: Call): Where {
  return allOf(visibleTo(args.project ?? call.project), matching(args, call.store.now()));
}

export function timeOf(args: { as_of?: string }, call: Call): number | undefined {
  return args.as_of === undefined
    ? undefined
    : parseTime('as_of', args.as_of, call.store.now()).end;
}

/** `path` goes before the argument's name in errors, as `entries[3].` does. */
export function draftOf(
  args: { content: string; metadata?: Metadata; tags?: string[]; project?: string },
  call: Call,
  path = '',
): Draft {
  if (args.project === ALL_PROJECTS)
    throw invalid(`${path}project`, 'a write needs one project, or "global".');
  return {
    project: homeOf(args.project ?? call.project),
    content: args.content,
    tags: [...new Set(args.tags)],
    metadata: normaliseMetadata(args.metadata ?? {}, `${path}metadata`),
  };
}
