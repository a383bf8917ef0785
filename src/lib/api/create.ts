import { z } from 'zod';
import * as inputs from './inputs';
import type { Call } from '../features/call';
import { createAll, createEmbedded, createNote } from '../features/memories/create';
import type { Warned } from '../features/results/records';
import { written, type Written } from '../features/results/written';
import {
  CLOSED_REASONS,
  newItem,
  PRIORITIES,
  SEVERITIES,
  STATUSES,
  type ItemType,
} from '../model/items';
import type { Metadata } from '../model/payloads';
import { LIMITS } from '../shared/limits';
import { operation } from './operation';

export const create = operation({
  name: 'memory_create',
  description:
    'Store a note exactly as given, unjudged. For facts that may repeat or replace earlier ones, use memory_absorb.',
  effect: 'writes',
  audience: 'core',
  input: {
    content: inputs.memoryText,
    kind: inputs.kind,
    metadata: inputs.metadata.optional(),
    tags: inputs.tags.optional(),
    suggest_similar: z.boolean().default(true),
    similarity_threshold: z.number().min(0).max(1).default(0.2),
    response_mode: z.enum(['full', 'minimal']).default('full'),
    project: inputs.writeProject,
  },
  idle: ({ suggest_similar, response_mode }) => ({
    similarity_threshold:
      !suggest_similar && response_mode === 'minimal' && 'suggest_similar is false',
  }),
  run: (args, call) => createNote(call, inputs.draftOf(args, call), args),
});

export const createBatch = operation({
  name: 'memory_create_batch',
  description: `Store up to ${LIMITS.entriesPerBatch} notes as given, all or none. They are embedded in the background.`,
  effect: 'writes',
  audience: 'all',
  input: {
    entries: z
      .array(
        z.strictObject({
          content: inputs.content,
          kind: inputs.kind,
          metadata: inputs.metadata.optional(),
          tags: inputs.tags.optional(),
          project: inputs.anyProject,
        }),
      )
      .min(1)
      .max(LIMITS.entriesPerBatch),
    project: inputs.writeProject,
  },
  run: ({ entries, project }, call) =>
    createAll(
      call,
      entries.map((entry, index) =>
        inputs.draftOf({ project, ...entry }, call, `entries[${index}].`),
      ),
    ),
});

const label = z.string().trim().max(200).optional();

const work = {
  content: inputs.memoryText,
  status: z.enum(STATUSES).default('open'),
  closed_reason: z.enum(CLOSED_REASONS).optional(),
  category: label,
  project: inputs.writeProject,
};

function createItem(
  type: ItemType,
  { content, project, ...details }: { content: string; project?: string } & Metadata,
  call: Call,
): Promise<Written & Warned> {
  const draft = inputs.draftOf({ content, project, ...newItem(type, details, project) }, call);
  return createEmbedded(call, draft, (tx, memory) => written(call, tx, memory.uid));
}

export const createTodo = operation({
  name: 'memory_create_todo',
  description:
    'Record work to do. It stays in digests until you close it: memory_update with metadata {status:"closed",closed_reason:"complete"}.',
  effect: 'writes',
  audience: 'core',
  input: { ...work, priority: z.enum(PRIORITIES).default('medium') },
  run: (args, call) => createItem('todo', args, call),
});

export const createIssue = operation({
  name: 'memory_create_issue',
  description: 'Record a bug or a problem. It is closed like a TODO, with memory_update.',
  effect: 'writes',
  audience: 'core',
  input: { ...work, severity: z.enum(SEVERITIES).default('minor'), component: label },
  run: (args, call) => createItem('issue', args, call),
});

export const createSection = operation({
  name: 'memory_create_section',
  description:
    'Add a heading to the hierarchy. It only gives structure: absorb, digests and duplicates pass over it.',
  effect: 'writes',
  audience: 'all',
  input: {
    content: inputs.memoryText,
    section: label,
    subsection: label,
    project: inputs.writeProject,
  },
  run: (args, call) => createItem('section', args, call),
});
