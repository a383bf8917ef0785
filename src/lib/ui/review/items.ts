import type { Ruling } from '../../features/review/settle';
import type { DuplicatePair } from '../../features/tidy/duplicates';
import type { ReviewItem } from '../../features/review/queue';
import { percent } from '../../shared/format';

/** A question about two memories, from whichever source. */
export interface Item {
  key: string;
  kind: 'contradiction' | 'update' | 'duplicate';
  older: number;
  newer: number;
  preview: string;
  /** The words of the older memory that are in question, where the rest is not. */
  statement?: string;
  reason: string;
  /** How sure its source is, in words. */
  measure: string;
  suggested?: Ruling;
}

export const ITEM_KINDS: Record<Item['kind'], { name: string; question: string; tone: string }> = {
  contradiction: { name: 'Contradiction', question: 'Which of these is true?', tone: 'bad' },
  update: { name: 'Update?', question: 'Does the newer replace the older?', tone: 'warn' },
  duplicate: { name: 'Duplicate?', question: 'Do these say the same?', tone: 'accent' },
};

export function fromDoubt(item: ReviewItem): Item {
  const kind = item.kind === 'contradiction' ? 'contradiction' : item.suspected;
  return {
    key: `${item.match_id}-${item.memory_id}`,
    kind,
    older: item.match_id,
    newer: item.memory_id,
    preview: item.preview,
    statement: item.statement && item.match_preview,
    reason: item.reason,
    measure: `${percent(item.confidence)} sure`,
    suggested: kind === 'contradiction' ? undefined : kind,
  };
}

export function fromPair(pair: DuplicatePair): Item {
  const [older, newer] = [pair.memory_a.id, pair.memory_b.id];
  const verdict = pair.merge && (pair.merge.source_id === newer ? 'duplicate' : 'update');
  return {
    key: `${older}-${newer}`,
    kind: 'duplicate',
    older,
    newer,
    preview: pair.memory_b.preview,
    reason: pair.llm_reasoning ?? '',
    measure: `${percent(pair.similarity_score)} alike`,
    suggested: verdict ?? (pair.suggested_action === 'keep_both' ? 'related' : undefined),
  };
}
