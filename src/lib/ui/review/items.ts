import type { Ruling } from '../../core/absorb/settle';
import type { ReviewItem } from '../../core/operations/review';

/** A question about two memories, from whichever source. */
export interface Item {
  key: string;
  kind: 'contradiction' | 'update' | 'duplicate';
  older: number;
  newer: number;
  preview: string;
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
    reason: item.reason,
    measure: `${Math.round(100 * item.confidence)}% sure`,
    suggested: kind === 'contradiction' ? undefined : kind,
  };
}
