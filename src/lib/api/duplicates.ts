import { z } from 'zod';
import { checkSupersedes } from '../features/review/settle';
import { counselOf } from '../features/counsel/counsel';
import { assertNotDocumentPart } from '../model/documents';
import { invalid } from '../shared/errors';
import { equalLikeness, judgeLikeness, type Likeness } from '../features/tidy/likeness';
import { merge, STRATEGIES } from '../features/tidy/merge';
import { visibleTo } from '../store/queries/conditions';
import type { Memory } from '../model/memory';
import { preview } from '../shared/preview';
import { written } from './create';
import * as inputs from './inputs';
import type { Call } from '../features/call';
import { operation } from './operation';
import { page } from '../features/results/paging';
import { round, warningOf } from '../features/results/records';

interface Side {
  id: number;
  preview: string;
  tags: string[];
}

export interface DuplicatePair {
  /** The older of the two. */
  memory_a: Side;
  memory_b: Side;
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

export const findDuplicates = operation({
  name: 'memory_find_duplicates',
  description:
    'Current memories that look alike, the closest pair first, each with a verdict and what differs. Join a pair with memory_merge, or dismiss it with memory_review, verdict "related".',
  effect: 'reads',
  audience: 'core',
  input: {
    min_similarity: inputs.fraction.default(0.85),
    max_similarity: inputs.fraction.default(1),
    limit: z.int().min(1).max(1_000).default(10),
    use_llm: z.boolean().default(true),
    offset: inputs.offset,
    project: inputs.readProject,
  },
  async run({ min_similarity: min, max_similarity: max, limit, use_llm, offset, project }, call) {
    const { store } = call;
    if (min > max) throw invalid('min_similarity', `is above max_similarity (${max}). Lower it.`);
    const warnings = await store.pairs.catchUp(call.checkCancelled);
    const filter = visibleTo(project ?? call.project);
    const found = store.pairs.find({ filter, min, max, unsettled: true });
    const shown = found.slice(offset, offset + limit).map(({ older, newer, similarity }) => ({
      ends: store.present.byUids([older, newer]) as [Memory, Memory],
      similarity,
    }));

    const judge = use_llm && shown.length > 0 ? await store.models.judge() : null;
    if (use_llm && shown.length > 0 && !judge)
      warnings.push(`Only equal texts have a verdict: ${store.whyMissing('judge')}`);
    const counsel = counselOf(call);
    const pairs: DuplicatePair[] = [];
    for (const { ends, similarity } of shown) {
      call.checkCancelled();
      const likeness = judge
        ? await judgeLikeness(judge, ...ends, counsel)
        : equalLikeness(...ends);
      pairs.push({
        memory_a: sideOf(ends[0]),
        memory_b: sideOf(ends[1]),
        similarity_score: similarity,
        ...(use_llm && likeness && verdictOf(likeness)),
      });
      if (judge) call.progress(pairs.length, shown.length);
      // Judging takes time, and the next page would do it again.
      if (page(call, pairs, offset, (pair) => pair).items.length < pairs.length) break;
    }

    if (counsel.problem)
      warnings.push(`The judge alone spoke on some pairs, as ${counsel.problem}`);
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
  },
});

function sideOf({ number, content, tags }: Memory): Side {
  return { id: number, preview: preview(content, 150, '...'), tags };
}

function verdictOf({ fold, ...likeness }: Likeness): Partial<DuplicatePair> {
  return {
    llm_verdict: likeness.verdict,
    llm_confidence: round(likeness.confidence, 2),
    llm_reasoning: likeness.reasoning,
    judge: likeness.judge,
    reasoned_by: likeness.reasonedBy,
    suggested_action: likeness.action,
    ...(fold && {
      merge_suggestion: `Merge #${fold.drop.number} into #${fold.keep.number}, and keep the text of the latter.`,
      merge: { source_id: fold.drop.number, target_id: fold.keep.number, merge_strategy: 'keep' },
    }),
  };
}

function requireCurrent({ store: { present } }: Call, number: number, argument: string): Memory {
  const memory = present.require(number, argument);
  assertNotDocumentPart(memory, 'merge');
  if (!memory.superseded) return memory;
  const [head] = present.byUids(present.chains.heads(memory.uid));
  throw invalid(argument, `#${number} has been superseded. The current one is #${head?.number}.`);
}

export const mergeMemories = operation({
  name: 'memory_merge',
  description:
    'Join two memories into the target, which gains the source’s tags and links. The source stays in its history. memory_review with undo takes it back.',
  effect: 'writes',
  audience: 'core',
  input: {
    source_id: inputs.id,
    target_id: inputs.id,
    merge_strategy: z
      .enum(STRATEGIES)
      .default('append')
      .describe('replace: only the source’s text. keep: only the target’s.'),
    project: inputs.anyProject,
  },
  run({ source_id, target_id, merge_strategy }, call) {
    const { present } = call.store;
    const source = requireCurrent(call, source_id, 'source_id');
    const target = requireCurrent(call, target_id, 'target_id');
    if (source.uid === target.uid)
      throw invalid('target_id', 'must be another memory than source_id.');
    checkSupersedes(present, target, source, 'source_id');

    return call.write((tx) => {
      const decision_id = merge(present, tx, source, target, merge_strategy);
      const { memory, ...rest } = written(call, tx, target.uid);
      return {
        merged: true,
        target_id: target.number,
        source_id: source.number,
        updated_memory: memory,
        decision_id,
        message: `Merged #${source.number} into #${target.number}. To take it back: memory_review {undo:"${decision_id}"}.`,
        ...rest,
      };
    });
  },
});
