import { z } from 'zod';
import * as inputs from './inputs';

import { NODE_KINDS } from '../features/documents/parts';
import { readDocument } from '../features/documents/read';
import { OWN_KEYS, storeDocument as store } from '../features/documents/store';
import { keyAsStored, trashDocument } from '../features/documents/versions';
import { inProject } from '../store/queries/conditions';
import { LIMITS } from '../shared/limits';
import { inView } from './idle';
import { operation } from './operation';

const key = z
  .string()
  .trim()
  .min(1)
  .max(300)
  .regex(/^\P{Cc}*$/u, 'must be one line, such as "design/auth".');
const version = z.int().min(1).optional();

export const storeDocument = operation({
  name: 'memory_store_document',
  description:
    'Store a Markdown document whole, and as searchable fragments. The same key again makes a new version, which replaces the old in search.',
  effect: 'writes',
  audience: 'core',
  input: {
    content: z
      .string()
      .max(LIMITS.documentChars, { abort: true })
      .refine((text) => text.trim() !== '', 'is empty. Give the document’s text.')
      .refine(
        (text) => !text.includes('\0'),
        'holds a NUL character, as binary data and misread UTF-16 do. Send text.',
      ),
    document_key: key.describe('Such as "design/auth".'),
    version,
    tags: inputs.tags.optional(),
    metadata: inputs.metadata.optional(),
    skip_unchanged: z.boolean().default(false),
    project: inputs.anyProject,
  },
  idle: ({ metadata = {} }) =>
    Object.fromEntries(
      OWN_KEYS.map((key) => [`metadata.${key}`, key in metadata && 'a document sets it itself']),
    ),
  run(args, call) {
    const draft = inputs.draftOf(args, call);
    const key = keyAsStored(call.store, args.document_key, inProject(draft.project));
    return store(call, draft, { key, version: args.version, skipUnchanged: args.skip_unchanged });
  },
});

export const getDocument = operation({
  name: 'memory_get_document',
  description: 'Read a document: its original text (root) and its fragments.',
  effect: 'reads',
  audience: 'core',
  input: {
    document_key: key,
    content_mode: z.enum(['preview', 'full']).default('preview'),
    preview_chars: z.int().min(1).default(120),
    node_kinds: z.array(z.enum(NODE_KINDS)).optional(),
    version,
    offset: inputs.offset,
    content_offset: inputs.offset,
    project: inputs.anyProject,
  },
  idle: inView,
  run: (args, call) => readDocument(call, args),
});

export const deleteDocument = operation({
  name: 'memory_delete_document',
  description:
    'Move a document to the trash with its fragments: one version, or by default all. memory_restore on a root brings that version back.',
  effect: 'destroys',
  audience: 'all',
  input: { document_key: key, version, project: inputs.anyProject },
  run: ({ document_key, version, project }, call) =>
    trashDocument(call, document_key, version, project),
});
