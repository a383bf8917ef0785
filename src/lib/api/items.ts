import { z } from 'zod';
import type { Metadata } from '../model/payloads';
import { checkItem, CLOSED_REASONS, PRIORITIES, SEVERITIES, STATUSES } from '../model/items';
import { TYPED_TAGS, type ItemType } from '../model/items';
import { createEmbedded, written, type Written } from './create';
import * as inputs from './inputs';
import type { Call } from '../features/call';
import { operation } from './operation';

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
): Promise<Written & { warning?: string }> {
  const given = Object.fromEntries(Object.entries(details).filter(([, value]) => value));
  const metadata = checkItem({ type, ...given }, given);
  // The bare tag finds the items of every project. The Python Memora's prompts expect the other.
  const tags = [TYPED_TAGS[type], ...(project ? [`${project}/${TYPED_TAGS[type]}`] : [])];
  const draft = inputs.draftOf({ content, project, metadata, tags }, call);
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
