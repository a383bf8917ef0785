/** What the caller is told of one fact. Every call that it advises can be made as it stands. */
import { barrier } from '../../judge/guards';
import type { Doubt, Draft } from '../../model/payloads';
import type { Label } from '../../model/ports';
import { LIMITS } from '../../shared/limits';
import { head, preview } from '../../shared/preview';
import type { Snapshot } from '../../store/state/snapshot';
import { round } from '../results/records';
import type { Candidate } from './candidates';
import { outcomeOf, reasonOf, retiredBy, type Plan } from './plan';
import type { Rehearsal } from './rehearsal';

interface Other {
  /** Null in a dry run when the match is an earlier fact of the call, which `fact_index` names. */
  id: number | null;
  fact_index?: number;
}

export interface Quoted extends Other {
  text: string;
}

export interface DoubtReport extends Other {
  preview?: string;
  suspected: Doubt['suspected'];
  confidence: number;
}

export interface DecisionReport {
  fact?: string;
  action: string;
  label?: Label;
  confidence?: number;
  reason?: string;
  judge?: string;
  decision_id?: string;
  memory_id?: number;
  match_id?: number | null;
  target_id?: number | null;
  target_ids?: (number | null)[];
  /** What is no longer current because of the fact. */
  retired?: Quoted[];
  /** How many more there are, in a result that was shortened. */
  unlisted_retired?: number;
  /** What the fact may have outdated. It stays current unless the caller says so. */
  suspects?: Quoted[];
  /** The open TODOs and issues that the fact seems to report as done. */
  done?: Quoted[];
  /** What waits in Review. */
  doubts?: DoubtReport[];
  /** The calls that settle all of these. */
  settle?: string;
}

const FACT_CHARS = 80;
/** A longer quote is cut to its exact start. Not so a suspect, which the caller may hand back. */
const QUOTE_CHARS = 400;
const DOUBT_CHARS = 300;

export function report(
  present: Snapshot,
  fact: Draft,
  plan: Plan,
  rehearsal?: Rehearsal,
): DecisionReport {
  const { action, dryAction, label } = outcomeOf(plan);
  const other = ({ uid }: Candidate): Other => ({
    id: present.numberOf(uid) ?? null,
    fact_index: rehearsal?.indexOf(uid),
  });
  const quoted = (match: Candidate, text: string): Quoted => ({
    ...other(match),
    text: head(text, QUOTE_CHARS),
  });
  const lists = {
    target_ids: plan.steps
      .filter(({ act }) => act === 'supersede')
      .map(({ match }) => other(match).id),
    retired: plan.steps.flatMap((step) => retiredBy(step).map((text) => quoted(step.match, text))),
    suspects: plan.suspects?.map(({ match, quote }) => ({ ...other(match), text: quote.text })),
    done: plan.done?.map((match) => quoted(match, match.content)),
    doubts: plan.steps.flatMap(({ match, doubt }): DoubtReport[] => {
      if (!doubt) return [];
      const text = preview(doubt.statement?.text ?? match.content, DOUBT_CHARS);
      const { suspected, confidence } = doubt;
      return [{ ...other(match), preview: text, suspected, confidence: round(confidence, 2) }];
    }),
  };
  const [first] = plan.steps;
  return {
    fact: head(fact.content, FACT_CHARS),
    action: rehearsal ? dryAction : action,
    label,
    confidence: round(plan.confidence, 2),
    reason: reasonOf(plan),
    judge: plan.judge,
    ...(first && { [action === 'skipped' ? 'match_id' : 'target_id']: other(first.match).id }),
    ...Object.fromEntries(Object.entries(lists).filter(([, list]) => list?.length)),
  };
}

/** `plan` is that of a fact which has been written as the memory `report.memory_id`, or skipped. */
export function adviceFor(result: DecisionReport, plan: Plan, fact: Draft): string | undefined {
  const { suspects = [], done = [], doubts = [] } = result;
  const own = result.action === 'skipped' ? result.match_id : result.memory_id;
  const advice: string[] = [];
  // An id alone stands for all suspects in that memory, and a repeat's match may have more.
  const named = suspects.map(({ id, text }) =>
    result.action === 'skipped' || suspects.filter((other) => other.id === id).length > 1
      ? `{id:${id},text:${JSON.stringify(text)}}`
      : `{id:${id}}`,
  );
  if (named.length > 0) {
    advice.push(
      `Name the suspects that are now untrue: memory_review {memory_id:${own},outdated:[${named.join()}]}`,
    );
  }
  for (const { id } of done) {
    advice.push(
      `If that is done, close it: memory_update {memory_id:${id},metadata:{status:"closed",closed_reason:"complete"}}`,
    );
  }
  const asked = plan.steps.find(({ doubt }) => doubt);
  if (asked && doubts[0]) {
    const pair = `memory_id:${own},match_id:${doubts[0].id}`;
    advice.push(
      !barrier(fact, asked.match)
        ? `If the fact replaces #${doubts[0].id}: memory_review {${pair},verdict:"update"}; if both hold, verdict:"related"`
        : `If both hold: memory_review {${pair},verdict:"related"}; if not, correct #${doubts[0].id} itself`,
    );
  }
  return advice.length > 0 ? `${advice.join('. ')}.` : undefined;
}

export function skipped(fact: Draft, reason: string): DecisionReport {
  return { fact: head(fact.content, FACT_CHARS), action: 'skipped', reason };
}

export function inBrief(result: DecisionReport): DecisionReport {
  const { action, memory_id, match_id, target_id, doubts } = result;
  const starts = (list?: Quoted[], cut = head): Quoted[] | undefined =>
    list
      ?.slice(0, LIMITS.namedPerMark)
      .map((quoted) => ({ ...quoted, text: cut(quoted.text, 30) }));
  return {
    action,
    memory_id,
    match_id,
    target_id,
    retired: starts(result.retired),
    unlisted_retired: result.retired?.slice(LIMITS.namedPerMark).length || undefined,
    // With its `…`, the start of a suspect stands for all of it.
    suspects: starts(result.suspects, preview),
    done: starts(result.done),
    doubts: doubts?.map((doubt) => ({ ...doubt, preview: undefined })),
  };
}
