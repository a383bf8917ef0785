import { z } from 'zod';
import { LIMITS } from '../shared/limits';
import type { Draft } from '../model/payloads';
import type { Transaction } from '../store/log/transaction';
import type { Embedded } from '../store/indexes/embeddings';
import { neighbours } from '../search/neighbours';
import type { Memory } from '../model/memory';
import { Redactor } from '../text/redact';
import { placementOf, type Placement } from './hierarchy';
import * as inputs from './inputs';
import type { Call } from '../features/call';
import { operation } from './operation';
import { fits, pageText, type TextPaging } from '../features/results/paging';
import {
  relatedTo,
  round,
  toRecord,
  warningOf,
  type MemoryRecord,
  type Ref,
} from '../features/results/records';

const DUPLICATE_SIMILARITY = 0.85;

export interface Written extends TextPaging {
  memory: MemoryRecord & { related: Ref[] };
  warnings?: {
    secrets_redacted?: string[];
    duplicate_warning?: string;
    new_hierarchy_path?: string;
  };
}

export function redactionWarnings({
  redactor,
}: Pick<Transaction, 'redactor'>): Pick<Written, 'warnings'> {
  return redactor.kinds.size > 0 ? { warnings: { secrets_redacted: [...redactor.kinds] } } : {};
}

/** The result of a write to one memory. */
export function written(call: Call, tx: Transaction, uid: string): Written {
  const memory = call.store.present.byUid(uid)!;
  const { record, paging } = pageText(call, {
    ...toRecord(call.store, memory),
    related: relatedTo(call.store, memory),
  });
  return { memory: record, ...paging, ...redactionWarnings(tx) };
}

/** Embeds a draft and stores it, with its vector. `report` builds the result inside the transaction. */
export async function createEmbedded<T>(
  call: Call,
  draft: Draft,
  report: (tx: Transaction, memory: Memory, embedded: Embedded | null) => T,
): Promise<T & { warning?: string }> {
  const { store } = call;
  const text = new Redactor().text(draft.content);
  const embedded = await store.embeddings.embed(text);
  const warnings = embedded
    ? []
    : [`Stored, and found by keyword only for now: ${store.whyMissing('embedder')}`];
  let uid = '';
  const result = call.write((tx) => {
    uid = tx.create(draft);
    return { ...report(tx, store.present.byUid(uid)!, embedded), ...warningOf(warnings) };
  });
  store.embeddings.keep(uid, text, embedded);
  return result;
}

export const create = operation({
  name: 'memory_create',
  description:
    'Store a note exactly as given, unjudged. For facts that may repeat or replace earlier ones, use memory_absorb.',
  effect: 'writes',
  audience: 'core',
  input: {
    content: inputs.memoryText,
    metadata: inputs.metadata.optional(),
    tags: inputs.tags.optional(),
    suggest_similar: z.boolean().default(true),
    similarity_threshold: z.number().min(0).max(1).default(0.2),
    response_mode: z.enum(['full', 'minimal']).default('full'),
    project: inputs.writeProject,
  },
  run: (args, call) =>
    createEmbedded(call, inputs.draftOf(args, call), (tx, memory, embedded) => {
      const hits = neighbours(call.store, memory, embedded);
      const near = hits.map((hit): Ref => ({
        id: hit.memory.number,
        score: round(hit.score),
        edge_type: 'related_to',
      }));
      const similar = args.suggest_similar
        ? near.filter(({ score }) => score >= args.similarity_threshold)
        : [];
      const full = written(call, tx, memory.uid);
      full.memory.related = near.filter(({ score }) => score >= args.similarity_threshold);

      const result: Omit<Written, 'memory'> &
        Omit<Placement, 'new_hierarchy_path'> & {
          memory: Partial<Written['memory']> & { id: number };
          similar_memories?: Ref[];
          consolidation_hint?: string;
        } =
        args.response_mode === 'full'
          ? full
          : { memory: { id: memory.number }, ...redactionWarnings(tx) };
      if (similar.length > 0) {
        result.similar_memories = similar;
        result.consolidation_hint =
          'Similar memories exist. If this one repeats or replaces one, say so with memory_review.';
      }
      if (near[0] && near[0].score >= DUPLICATE_SIMILARITY) {
        result.warnings = {
          ...result.warnings,
          duplicate_warning: `Very like #${near[0].id}. memory_absorb avoids duplicates.`,
        };
      }
      if (args.response_mode === 'minimal') return result;
      const { new_hierarchy_path, ...placement } = placementOf(call.store, memory, hits);
      if (new_hierarchy_path) result.warnings = { ...result.warnings, new_hierarchy_path };
      return { ...result, ...placement };
    }),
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
          metadata: inputs.metadata.optional(),
          tags: inputs.tags.optional(),
          project: inputs.anyProject,
        }),
      )
      .min(1)
      .max(LIMITS.entriesPerBatch),
    project: inputs.writeProject,
  },
  run({ entries, project }, call) {
    const { store } = call;
    const drafts = entries.map((entry, index) =>
      inputs.draftOf({ project, ...entry }, call, `entries[${index}].`),
    );
    return call.write((tx) => {
      const records = store.present
        .byUids(drafts.map((draft) => tx.create(draft)))
        .map((memory) => toRecord(store, memory));
      const memories: (Partial<MemoryRecord> & { id: number })[] = fits(call, records)
        ? records
        : records.map(({ id }) => ({ id }));
      return { count: memories.length, memories, ...redactionWarnings(tx) };
    });
  },
});
