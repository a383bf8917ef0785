import { counselOf } from '../counsel/counsel';
import { invalid } from '../../shared/errors';
import { equalLikeness, judgeLikeness, type Likeness } from './likeness';
import { visibleTo } from '../../store/queries/conditions';
import type { Memory } from '../../model/memory';
import { previewOf } from '../../model/lineage';
import type { Call } from '../call';
import { page, type Paging } from '../results/paging';
import { round, warningOf, type Warned } from '../results/records';

/** From this similarity, two memories may say the same. */
export const ALIKE = 0.85;

interface Side {
  id: number;
  preview: string;
  tags: string[];
}

export interface DuplicatePair<Shown = Side> {
  /** The older of the two. */
  memory_a: Shown;
  memory_b: Shown;
  similarity_score: number;
  llm_verdict?: Likeness['verdict'];
  llm_confidence?: number;
  llm_reasoning?: string;
  /** Who gave the verdict: `exact`, the judge or the language model. */
  judge?: string;
  /** The language model, where it wrote `llm_reasoning`. */
  reasoned_by?: string;
  suggested_action?: Likeness['action'];
  merge_suggestion?: string;
  /** The arguments of the suggested `memory_merge`. */
  merge?: { source_id: number; target_id: number; merge_strategy: 'keep' };
}

interface DuplicateRequest {
  min_similarity: number;
  max_similarity: number;
  limit: number;
  offset: number;
  use_llm: boolean;
  project?: string;
}

interface Duplicates<Shown> extends Paging, Warned {
  pairs: DuplicatePair<Shown>[];
  total_candidates: number;
  affected_node_count: number;
  analyzed: number;
  llm_available: boolean;
}

export async function duplicatesIn<Shown>(
  call: Call,
  args: DuplicateRequest,
  show: (memory: Memory) => Shown,
): Promise<Duplicates<Shown>> {
  const { min_similarity: min, max_similarity: max, limit, use_llm, offset, project } = args;
  const { store } = call;
  if (min > max) throw invalid('min_similarity', `is above max_similarity (${max}). Lower it.`);
  const warnings = await store.pairs.catchUp(call.checkCancelled);
  const filter = visibleTo(project ?? call.project);
  const found = store.pairs.find({ filter, min, max, unsettled: true });
  const shown = found.slice(offset, offset + limit).map(({ older, newer, similarity }) => ({
    ends: store.present.pair(older, newer),
    similarity,
  }));

  const judge = use_llm && shown.length > 0 ? await store.models.judge() : null;
  if (use_llm && shown.length > 0 && !judge)
    warnings.push(`Only equal texts have a verdict: ${store.whyMissing('judge')}`);
  const counsel = counselOf(call);
  const pairs: DuplicatePair<Shown>[] = [];
  for (const { ends, similarity } of shown) {
    call.checkCancelled();
    const likeness = judge ? await judgeLikeness(judge, ...ends, counsel) : equalLikeness(...ends);
    pairs.push({
      memory_a: show(ends[0]),
      memory_b: show(ends[1]),
      similarity_score: similarity,
      ...(use_llm && likeness && verdictOf(likeness)),
    });
    if (judge) call.progress(pairs.length, shown.length);
    // Judging takes time, and the next page would do it again.
    if (page(call, pairs, offset, (pair) => pair).items.length < pairs.length) break;
  }

  if (counsel.problem) warnings.push(`The judge alone spoke on some pairs, as ${counsel.problem}`);
  const rest = found.length > offset + pairs.length;
  const { items, paging } = page(call, pairs, offset, (pair) => pair, rest);
  return {
    pairs: items,
    total_candidates: found.length,
    affected_node_count: new Set(found.flatMap(({ older, newer }) => [older, newer])).size,
    analyzed: items.length,
    llm_available: store.models
      .status()
      .some(({ role, state }) => role === 'judge' && state === 'ready'),
    ...paging,
    ...warningOf(warnings),
  };
}

export function sideOf(memory: Memory): Side {
  return { id: memory.number, preview: previewOf(memory, 150, '...'), tags: memory.tags };
}

function verdictOf({ repeat, ...likeness }: Likeness): Partial<DuplicatePair<never>> {
  return {
    llm_verdict: likeness.verdict,
    llm_confidence: round(likeness.confidence, 2),
    llm_reasoning: likeness.reasoning,
    judge: likeness.judge,
    reasoned_by: likeness.reasonedBy,
    suggested_action: likeness.action,
    ...(repeat && {
      merge_suggestion: `Merge #${repeat.drop.number} into #${repeat.keep.number}, and keep the text of the latter.`,
      merge: {
        source_id: repeat.drop.number,
        target_id: repeat.keep.number,
        merge_strategy: 'keep',
      },
    }),
  };
}
