/** Says what is wrong with an argument to a person, who sees a form's fields and no arguments. */
import type { z } from 'zod';
import { LIMITS } from '../shared/limits';

const PROJECT = 'A project’s name has 1 to 64 characters: a to z, digits, _ and -.';
const NUMBER = 'That is not the number of a memory.';
const TAGS = `A memory takes up to ${LIMITS.tagsPerMemory} tags, each of up to ${LIMITS.tagChars} characters.`;

const RULES: Record<string, string> = {
  project: PROJECT,
  move_to: PROJECT,
  name: PROJECT,
  to: PROJECT,
  into: PROJECT,
  memory_id: NUMBER,
  to_id: NUMBER,
  by: NUMBER,
  focus: NUMBER,
  tags: TAGS,
};

const FIELDS: Record<string, string> = {
  content: 'The text',
  facts: 'The text',
  text: 'The text',
  query: 'The search',
  message: 'The message',
  caption: 'The caption',
};

/** `problem` is a sentence without its subject. */
export function plainProblem({ path }: z.core.$ZodIssue, problem: string): string {
  const key = String(path.findLast((part) => typeof part === 'string'));
  if (key in FIELDS) return `${FIELDS[key]} ${problem}`;
  return RULES[key] ?? 'That value cannot be used here, so nothing was done.';
}
