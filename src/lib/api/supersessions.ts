import { z } from 'zod';
import { compare } from '../judge/compare';
import { enact } from '../features/absorb/enact';
import { planJudged, type Plan } from '../features/absorb/plan';
import { MemoraError } from '../shared/errors';
import { where } from '../store/db/sql';
import { allOf, visibleTo } from '../store/queries/conditions';
import { matching } from '../store/queries/filters';
import { isCurrentMemory, type Memory } from '../model/memory';
import type { Snapshot } from '../store/state/snapshot';
import * as inputs from './inputs';
import { operation } from './operation';
import { fits } from '../features/results/paging';
import { pointerTo, round, warningOf, type Pointer } from '../features/results/records';

export interface Supersession {
  newer: Partial<Pointer>;
  older: Partial<Pointer>;
  /** a is always the older one. */
  relation: 'b_supersedes_a';
  similarity: number;
  confidence: number;
  reason?: string;
  applied: boolean;
  /** Both stay, and memory_review asks. */
  doubted?: true;
  decision_id?: string;
}

interface Finding {
  older: Memory;
  newer: Memory;
  similarity: number;
  plan: Plan;
}

export const detectSupersessions = operation({
  name: 'memory_detect_supersessions',
  description:
    'Judge similar memories that were stored without absorb, and find those that a newer one replaces. With dry_run: false it supersedes where absorb would, and opens a review item where the judge is unsure.',
  effect: 'writes',
  audience: 'all',
  input: {
    min_similarity: inputs.fraction.default(0.55),
    limit: z.int().min(1).max(100).default(20).describe('Pairs to judge.'),
    dry_run: z.boolean().default(true),
    tags_any: inputs.tags.optional(),
    min_confidence: inputs.fraction.default(0.75),
    offset: inputs.offset,
    project: inputs.readProject,
  },
  async run({ min_similarity, limit, dry_run, tags_any, min_confidence, offset, project }, call) {
    const { store } = call;
    const { present } = store;
    const judge = await store.models.judge();
    if (!judge) throw new MemoraError('llm_unavailable', `Try later: ${store.whyMissing('judge')}`);
    const warnings = await store.pairs.catchUp(call.checkCancelled);
    const filter = allOf(
      visibleTo(project ?? call.project),
      matching({ tags_any }, store.now()),
      where('m.unjudged IS NULL'),
    );
    const pairs = store.pairs.find({ filter, min: min_similarity, unsettled: true });
    const taken = pairs.slice(offset, offset + limit);

    const findings: Finding[] = [];
    for (const [index, pair] of taken.entries()) {
      call.checkCancelled();
      const [older, newer] = present.byUids([pair.older, pair.newer]);
      if (!older || !newer || !isOpenQuestion(present, older, newer)) continue;
      const { similarity } = pair;
      const comparisons = await compare(judge, newer.content, [{ ...older, similarity }]);
      const plan = planJudged(newer, comparisons, judge.card);
      const [step] = plan.steps;
      const replaces = step?.act === 'supersede' || step?.doubt?.suspected === 'update';
      if (replaces && plan.confidence >= min_confidence)
        findings.push({ older, newer, similarity, plan });
      call.progress(index + 1, taken.length);
    }
    // In the order of writing, so that three versions become one chain.
    findings.sort(
      (a, b) => a.newer.createdAt - b.newer.createdAt || a.newer.number - b.newer.number,
    );

    // The type is the result's, and too long to spell out.
    // eslint-disable-next-line @typescript-eslint/explicit-function-return-type
    const report = (results: Supersession[]) => {
      const created = results.filter(({ applied }) => applied).length;
      // Superseding takes pairs out of the list, so an offset would skip others.
      const next = created > 0 ? offset : offset + taken.length;
      return {
        candidates_found: pairs.length,
        analyzed: taken.length,
        supersessions_detected: results.length,
        supersessions_created: created,
        dry_run,
        results: fits(call, results) ? results : results.map(inBrief),
        ...(offset + taken.length < pairs.length && {
          next_offset: next,
          more: `Call again with offset: ${next} for more.`,
        }),
        ...warningOf(warnings),
      };
    };
    if (dry_run || findings.length === 0) return report(findings.map(toResult));
    return call.write((tx) =>
      report(
        findings.map((finding) => {
          const { older, newer, plan } = finding;
          const result = toResult(finding);
          if (!isOpenQuestion(present, older, newer)) return result;
          const { decision } = enact(store, tx, newer, plan, newer.uid);
          return { ...result, applied: !result.doubted, decision_id: decision };
        }),
      ),
    );
  },
});

/** Both are still as they were read, and nobody has said, or been asked, how they stand. */
function isOpenQuestion(present: Snapshot, older: Memory, newer: Memory): boolean {
  const { forward, backward, doubt } = present.relation(newer.uid, older.uid);
  return (
    !doubt &&
    [forward, backward].every((type) => type === null || type === 'related_to') &&
    [older, newer].every(({ uid, content }) => {
      const memory = present.byUid(uid);
      return memory?.content === content && isCurrentMemory(memory);
    })
  );
}

function toResult({ older, newer, similarity, plan }: Finding): Supersession {
  const { reason, doubt } = plan.steps[0]!;
  return {
    newer: pointerTo(newer),
    older: pointerTo(older),
    relation: 'b_supersedes_a',
    similarity,
    confidence: round(plan.confidence, 2),
    reason,
    applied: false,
    ...(doubt && { doubted: true }),
  };
}

function inBrief({ newer, older, ...rest }: Supersession): Supersession {
  return { ...rest, newer: { id: newer.id }, older: { id: older.id }, reason: undefined };
}
