import { z } from 'zod';
import { NODE_KINDS } from '../features/documents/parts';
import { storeDocument as store } from '../features/documents/store';
import { requireVersions } from '../features/documents/versions';
import { LIMITS } from '../shared/limits';
import {
  allOf,
  fragmentOf,
  not,
  TRASHED,
  withField,
  type Where,
} from '../store/queries/conditions';
import { AS_IN_DOCUMENT, BY_NUMBER } from '../store/queries/orders';
import { preview } from '../shared/preview';
import * as inputs from './inputs';
import { operation } from './operation';
import { estimateTokens, page, pageText } from '../features/results/paging';
import { toRecord, type MemoryRecord, type ViewedRecord } from '../features/results/records';

/** More than fit an agent's page. */
const FRAGMENTS_PER_PAGE = 200;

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
    skip_fragment_crossrefs: z.boolean().optional(),
    project: inputs.anyProject,
  },
  run: (args, call) =>
    store(call, inputs.draftOf(args, call), {
      key: args.document_key,
      version: args.version,
      skipUnchanged: args.skip_unchanged,
    }),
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
  run(args, call) {
    const { present } = call.store;
    const { document_key, node_kinds = [], offset, content_offset } = args;
    const project = args.project ?? call.project;
    const found = requireVersions(call.store, document_key, project, args.version).at(-1)!;
    const shown = allOf(
      liveFragments(found.uid),
      node_kinds.length > 0 && withField('node_kind', ...node_kinds),
    );
    const total = present.count(shown);

    // A page that goes on in one of the two does not repeat the other.
    const whole = toRecord(call.store, present.byUid(found.uid)!);
    const bare: Partial<MemoryRecord> & { id: number } = { ...whole, content: undefined };
    const text = pageText(call, offset > 0 && content_offset === 0 ? bare : whole, content_offset);
    const limit = content_offset > 0 && offset === 0 ? 0 : call.paged ? FRAGMENTS_PER_PAGE : total;
    const memories = present.select(shown, { order: AS_IN_DOCUMENT, limit, offset });
    const { items, paging } = page(
      call,
      memories,
      offset,
      (memory): ViewedRecord => {
        const { content, ...rest } = toRecord(call.store, memory);
        return args.content_mode === 'full'
          ? { ...rest, content }
          : { ...rest, content_preview: preview(content, args.preview_chars, '...') };
      },
      limit > 0 && offset + memories.length < total,
      estimateTokens(text.record),
    );
    const next = text.paging.content_offset;
    const more = [
      next !== undefined &&
        `The text is cut. Call again with content_offset: ${next} for the rest.`,
      paging.more && `Call again with offset: ${paging.next_offset} for more fragments.`,
    ].filter(Boolean);
    return {
      document_key,
      version: found.version,
      root: text.record,
      fragments: items,
      fragment_count: total,
      content_offset: next,
      next_offset: paging.next_offset,
      more: more.join(' ') || undefined,
    };
  },
});

export const deleteDocument = operation({
  name: 'memory_delete_document',
  description:
    'Move a document to the trash with its fragments: one version, or by default all. memory_restore on a root brings that version back.',
  effect: 'destroys',
  audience: 'all',
  input: { document_key: key, version, project: inputs.anyProject },
  run({ document_key, version, project }, call) {
    const { present } = call.store;
    const roots = requireVersions(call.store, document_key, project ?? call.project, version);
    const fragments = roots.flatMap(({ uid }) =>
      present.pluck('number', liveFragments(uid), { order: BY_NUMBER }),
    );
    return call.write((tx) => {
      for (const { uid } of roots) tx.trash(uid);
      return {
        deleted_roots: roots.length,
        deleted_fragments: fragments.length,
        deleted_ids: [...roots.map(({ number }) => number), ...fragments],
        total_deleted: roots.length + fragments.length,
      };
    });
  },
});

function liveFragments(root: string): Where {
  return allOf(fragmentOf(root), not(TRASHED));
}
