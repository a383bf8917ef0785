/** What a value must be like to enter the store, whichever way it comes. */
import { z } from 'zod';
import { LIMITS } from '../shared/limits';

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

/** `separator`: one string may stand for the list. */
export const tags = z.array(tag).max(LIMITS.tagsPerMemory).meta({ separator: ',' });
export const metadata = z.record(z.string(), z.unknown());
export const query = z.string().trim().min(1).max(LIMITS.queryChars);

const nameOr = (others: string): z.ZodString =>
  z
    .string()
    .trim()
    .toLowerCase()
    .regex(PROJECT_NAME, `must be 1 to 64 of a-z, 0-9, _ and -${others}.`);

export const projectName = nameOr(', or "global", or "*" to read all');
/** For a rename, whose error must not offer what it then refuses. */
export const newName = nameOr('');

/** A name as the log holds it. */
export const projectId = z.string().regex(/^[a-z0-9_-]{1,64}$/);

const identity = z.string().min(1).max(5_000);

export const identities = z.object({
  folder: identity,
  inode: identity.optional(),
  gitInode: identity.optional(),
  remote: identity.optional(),
  root: identity.optional(),
});

export const checkout = identities.extend({
  name: projectId,
  id: projectId,
  since: z.number().optional(),
  nameHeld: z.boolean().optional(),
});
