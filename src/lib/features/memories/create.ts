import type { Draft } from '../../model/payloads';
import type { Transaction } from '../../store/log/transaction';
import type { Embedded } from '../../store/indexes/embeddings';
import { neighbours } from '../../search/neighbours';
import type { Memory } from '../../model/memory';
import { Redactor } from '../../text/redact';
import type { Call } from '../call';
import { fits } from '../results/paging';
import {
  round,
  toRecord,
  warningOf,
  type Ref,
  type ViewedRecord,
  type Warned,
} from '../results/records';
import { redactionWarnings, written, type Written } from '../results/written';
import { placementOf, type Placement } from './placement';

const DUPLICATE_SIMILARITY = 0.85;

/** How much to say about the memories that are like the new one. */
interface Advice {
  suggest_similar: boolean;
  similarity_threshold: number;
  response_mode: 'full' | 'minimal';
}

interface Created extends Omit<Written, 'memory'>, Omit<Placement, 'new_hierarchy_path'> {
  memory: Partial<Written['memory']> & { id: number };
  similar_memories?: Ref[];
  consolidation_hint?: string;
}

/** Embeds a draft and stores it, with its vector. `report` builds the result inside the transaction. */
export async function createEmbedded<T>(
  call: Call,
  draft: Draft,
  report: (tx: Transaction, memory: Memory, embedded: Embedded | null) => T,
): Promise<T & Warned> {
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

export function createNote(call: Call, draft: Draft, args: Advice): Promise<Created & Warned> {
  return createEmbedded(call, draft, (tx, memory, embedded) => {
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

    const result: Created =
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
  });
}

/** All or none. They are embedded in the background. */
export function createAll(
  call: Call,
  drafts: Draft[],
): { count: number; memories: ViewedRecord[] } & Pick<Written, 'warnings'> {
  const { store } = call;
  return call.write((tx) => {
    const records = store.present
      .byUids(drafts.map((draft) => tx.create(draft)))
      .map((memory) => toRecord(store, memory));
    const memories: ViewedRecord[] = fits(call, records)
      ? records
      : records.map(({ id }) => ({ id }));
    return { count: memories.length, memories, ...redactionWarnings(tx) };
  });
}
