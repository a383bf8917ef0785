/**
 * The lossless export, which every later release must open. `docs/import-export.md` describes it.
 * A change that an older release would misread needs a new `ARCHIVE_VERSION`, and the reader keeps
 * the old one. Unknown keys and kinds of change pass through.
 */
import { z } from 'zod';
import { GLOBAL_PROJECT } from '../../model/projects';
import { identities, projectId } from '../../model/schemas';
import { LIMITS } from '../../shared/limits';

export const ARCHIVE_FORMAT = 'memora-export';
export const ARCHIVE_VERSION = 1;

/** Stands in for a machine's id in `unjudged`: whoever imports such a fact judges it. */
export const IMPORTER = 'importer';

const uid = z.string().regex(/^[\w-]{1,100}$/);
const clock = z
  .int()
  .min(0)
  .max(2 ** 53 - 2 ** 40);
const time = z.number().min(-6e13).max(2.5e14);
const text = z.string().max(LIMITS.documentChars);
const filing = { project: projectId, projectId: projectId.optional() };
const ownName = projectId.refine((name) => name !== GLOBAL_PROJECT, 'must not be "global".');
const mentions = z.record(z.string(), uid);
const draft = {
  ...filing,
  content: text,
  tags: z.array(z.string()),
  metadata: z.record(z.string(), z.unknown()),
};
const quote = z.object({ text: text.min(1), start: z.int().min(0) });
const standing = z.string().nullable();
const doubt = z
  .looseObject({
    suspected: z.string(),
    confidence: z.number(),
    reason: z.string(),
    statement: quote.optional(),
    cause: quote.optional(),
  })
  .nullable();
const edge = z.string().nullable();
const before = z.object({
  forward: edge,
  backward: edge,
  beside: z.tuple([edge, edge]).optional(),
  doubt,
});
const merge = z.object({
  textBefore: z.string(),
  textAfter: z.string(),
  tags: z.array(z.string()),
  metadata: z.array(z.object({ key: z.string() })),
  relations: z.array(z.object({ from: uid, to: uid, before })),
});

const strings = z.array(z.string());
const anchor = z.object({
  name: z.string(),
  path: z.string(),
  ...Object.fromEntries(
    ['symbol', 'hash', 'lines', 'sketch', 'commit'].map((key) => [key, z.string().optional()]),
  ),
});

const work = z.object({
  branch: z.string(),
  commit: z.string(),
  own: z.boolean(),
  at: z.number(),
  worktree: z.string(),
  marks: strings,
  tip: z.string().optional(),
});

export const TRANSACTION = z.object({
  v: z.int().min(1),
  request: z.string().min(1).max(500),
  hlc: clock,
  at: time,
  tool: z.string(),
  agent: z.string().optional(),
  changes: z.array(
    z.object({ uids: z.array(uid).min(1), payload: z.looseObject({ kind: z.string() }) }),
  ),
});

export type ArchivedTransaction = z.output<typeof TRANSACTION>;

/** What the fold relies on in each kind of change, for `set` in each field, and for `project` in each step. */
export const PAYLOADS = new Map<string, z.ZodType>(
  Object.entries({
    create: z.object({
      ...draft,
      mentions,
      number: z
        .int()
        .min(1)
        .max(2 ** 40),
      createdAt: time.optional(),
      updatedAt: time.optional(),
      branch: work.optional(),
    }),
    'set content': z.object({ value: z.object({ text, mentions }) }),
    'set importance': z.object({ value: z.number() }),
    'set pinned': z.object({ value: z.boolean() }),
    'set trashed': z.object({ value: z.object({ reason: z.string().nullable() }).nullable() }),
    'set sameAs': z.object({ value: uid.nullable() }),
    'set unjudged': z.object({ value: z.string().nullable() }),
    'set branch': z.object({ value: work.nullable() }),
    'set project': z.object({ value: z.object(filing) }),
    project: z.object({ id: ownName }),
    'project seen': z.object({
      id: ownName,
      seen: identities.extend({ name: projectId, machine: z.string() }),
      name: ownName.optional(),
      leaves: ownName.optional(),
    }),
    'project rename': z.object({ id: ownName, name: ownName }),
    'project merge': z.object({ id: ownName, into: ownName.nullable() }),
    tag: z.object({ tag: z.string(), present: z.boolean() }),
    meta: z.object({ key: z.string() }),
    link: z.object({ type: edge }),
    doubt: z.object({ doubt }),
    statement: quote.extend({ standing }),
    attachment: z.object({ type: z.string(), data: z.string() }),
    decision: z.object({
      decision: z.object({
        id: z.string(),
        ...filing,
        action: z.string(),
        label: z.string(),
        confidence: z.number(),
        reason: z.string(),
        targets: z.array(z.object({ uid, before })),
        skipped: z.object(draft).optional(),
        marked: z.array(quote.extend({ uid, by: uid, before: standing })).optional(),
        gained: z.array(z.string()).optional(),
        gainedKind: z.string().optional(),
        closed: z.array(uid).optional(),
        merge: merge.optional(),
      }),
    }),
    anchors: z.object({
      of: z.string(),
      marks: strings,
      anchors: z.array(anchor),
      pending: z.object({ paths: z.array(strings), symbols: strings, words: strings }).optional(),
    }),
    undo: z.object({ decision: z.string() }),
    consume: z.object({ event: z.int() }),
  }),
);
