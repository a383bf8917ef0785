/** Goes over memories that were never compared by statement, and does what absorb would have done. */
import { compare, joined } from '../../judge/compare';
import { partsOf } from '../../judge/windows';
import { isCurrentMemory, type Memory } from '../../model/memory';
import type { Judge } from '../../model/ports';
import { holdTogether } from '../../model/rule-lines';
import { MemoraError } from '../../shared/errors';
import type { PairQuery } from '../../store/indexes/pairs';
import type { NearPair } from '../../store/rows';
import type { Snapshot } from '../../store/state/snapshot';
import { describeChange } from '../../text/differences';
import type { Call } from '../call';
import { fits } from '../results/paging';
import { pointerTo, round, warningOf, type Pointer } from '../results/records';
import { enact } from './enact';
import { planJudged, type Plan } from './plan';
import type { Compared } from './weigh';

export interface Supersession {
  newer: Partial<Pointer>;
  older: Partial<Pointer>;
  similarity: number;
  confidence: number;
  reason?: string;
  applied: boolean;
  /** The statements of the older one that are replaced, where that is not all of it. */
  retired?: string[];
  /** Both stay, and memory_review asks. */
  doubted?: true;
  decision_id?: string;
}

export interface Detected {
  candidates_found: number;
  analyzed: number;
  supersessions_detected: number;
  supersessions_created: number;
  dry_run: boolean;
  results: Supersession[];
  next_offset?: number;
  more?: string;
  warning?: string;
}

export interface Detection extends Pick<PairQuery, 'filter' | 'min'> {
  minConfidence: number;
  limit: number;
  offset: number;
  dryRun: boolean;
}

interface Finding {
  older: Memory;
  newer: Memory;
  similarity: number;
  plan: Plan;
}

export async function detect(call: Call, detection: Detection): Promise<Detected> {
  const { filter, min, minConfidence, limit, offset, dryRun } = detection;
  const { store } = call;
  const { present } = store;
  const judge = await store.models.judge();
  if (!judge) throw new MemoraError('llm_unavailable', `Try later: ${store.whyMissing('judge')}`);
  const warnings = await store.pairs.catchUp(call.checkCancelled);
  const pairs = store.pairs.find({ filter, min, unsettled: true });
  const taken = pairs.slice(offset, offset + limit);

  const findings: Finding[] = [];
  for (const [index, { similarity, ...pair }] of taken.entries()) {
    call.checkCancelled();
    const [older, newer] = present.byUids([pair.older, pair.newer]);
    if (!older || !newer || !isOpenQuestion(present, older, newer)) continue;
    const plan = await planFor(judge, older, newer, minConfidence);
    if (plan) findings.push({ older, newer, similarity, plan });
    call.progress(index + 1, taken.length);
  }
  // In the order of writing, so that three versions become one chain.
  findings.sort((a, b) => a.newer.createdAt - b.newer.createdAt || a.newer.number - b.newer.number);

  const report = (results: Supersession[]): Detected => {
    // A memory that is superseded takes its pairs out of the list.
    const read = pairs.slice(0, offset + taken.length);
    const isListed = ({ older, newer }: NearPair): boolean =>
      present.byUids([older, newer]).every(isCurrentMemory);
    const next = read.length < pairs.length ? read.filter(isListed).length : undefined;
    return {
      candidates_found: pairs.length,
      analyzed: taken.length,
      supersessions_detected: results.length,
      supersessions_created: results.filter(({ applied }) => applied).length,
      dry_run: dryRun,
      results: fits(call, results) ? results : results.map(inBrief),
      ...(next !== undefined && {
        next_offset: next,
        more: `Call again with offset: ${next} for more.`,
      }),
      ...warningOf(warnings),
    };
  };

  if (dryRun || findings.length === 0) return report(findings.map(toResult));
  return call.write((tx) =>
    report(
      findings.map((finding) => {
        const { older, newer, plan } = finding;
        const result = toResult(finding);
        const stands = [older, newer].every(
          (end) => present.byUid(end.uid)?.content === end.content,
        );
        if (!stands || !isOpenQuestion(present, older, newer)) return result;
        const { decision } = enact(store, tx, newer, plan, newer.uid);
        return { ...result, applied: retires(plan), decision_id: decision };
      }),
    ),
  );
}

function retires({ steps: [step] }: Plan): boolean {
  return step?.act === 'supersede' || step?.act === 'outdate';
}

async function planFor(
  judge: Judge,
  older: Memory,
  newer: Memory,
  least: number,
): Promise<Plan | undefined> {
  let compared: Compared | undefined;
  for (const part of partsOf(newer.content) ?? [undefined]) {
    const next = await compare(judge, newer.content, older, part);
    compared = compared ? joined(compared, next) : next;
  }
  const plan = planJudged(newer, [compared!], judge.card);
  const [step] = plan.steps;
  if (retires(plan) || step?.doubt?.suspected === 'update')
    return plan.confidence >= least ? plan : undefined;
  // Nobody is there to settle a suspect, so a likely one goes to Review.
  const [suspect] = plan.suspects ?? [];
  if (step?.act !== 'link' || !suspect || suspect.confidence < least) return undefined;
  const { confidence, quote } = suspect;
  const reason = describeChange(quote.text, newer.content);
  const doubt = { suspected: 'update', confidence, reason, statement: quote } as const;
  return { judge: plan.judge, confidence, steps: [{ ...step, confidence, reason, doubt }] };
}

/** Both are current, and nobody has said, or been asked, how they stand. */
function isOpenQuestion(present: Snapshot, older: Memory, newer: Memory): boolean {
  const { forward, backward, doubt } = present.relation(newer.uid, older.uid);
  return (
    !doubt &&
    !holdTogether(newer, older) &&
    [forward, backward].every((type) => type === null || type === 'related_to') &&
    !present.marksOn(older.uid).some(({ by }) => by === newer.uid) &&
    present.byUids([older.uid, newer.uid]).filter(isCurrentMemory).length === 2
  );
}

function toResult({ older, newer, similarity, plan }: Finding): Supersession {
  const { reason, doubt, quotes } = plan.steps[0]!;
  return {
    newer: pointerTo(newer),
    older: pointerTo(older),
    similarity,
    confidence: round(plan.confidence, 2),
    reason,
    applied: false,
    retired: quotes?.map(({ text }) => text),
    ...(doubt && { doubted: true }),
  };
}

function inBrief({ newer, older, ...rest }: Supersession): Supersession {
  return {
    ...rest,
    newer: { id: newer.id },
    older: { id: older.id },
    reason: undefined,
    retired: undefined,
  };
}
