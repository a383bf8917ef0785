/** What digests and contexts share: their warnings about the past, and their budget. */
import { LIMITS } from '../../shared/limits';
import type { Memory } from '../../model/memory';
import type { Snapshot } from '../../store/state/snapshot';
import { liveText } from '../../model/lineage';
import { preview } from '../../shared/preview';
import { formatTime } from '../../shared/time';
import type { Call } from '../call';
import { fits } from '../results/paging';
import { pointerTo, type Pointer } from '../results/records';
import type { OpenDoubt } from '../../store/rows';

export interface Rejected extends Pointer {
  /** `replaced` is no longer true. `rejected` is a current memory that rules something out. */
  status: 'replaced' | 'rejected';
  replaced_by?: (Pointer & { created_at: string })[];
}

export interface Conflict {
  memory_id: number;
  preview: string;
  match_id: number;
  match_preview: string;
  suspected: 'contradiction' | 'update';
}

export type Cautions = { rejected: Rejected[]; contradictions: Conflict[] };

const MAX_SUCCESSORS = 2;

export function toRejected(present: Snapshot, memory: Memory, chars: number): Rejected {
  if (!memory.superseded) return { status: 'rejected', ...pointerTo(memory, chars) };
  const heads = present.byUids(present.chains.heads(memory.uid).slice(0, MAX_SUCCESSORS));
  return {
    status: 'replaced',
    ...pointerTo(memory, chars),
    replaced_by: heads.map((head) => ({
      ...pointerTo(head, chars),
      created_at: formatTime(head.createdAt),
    })),
  };
}

/** The unsettled contradictions and possible updates in which these memories take part. */
export function conflictsOf(present: Snapshot, memories: Memory[], chars: number): Conflict[] {
  const conflicts = new Map<string, Conflict>();
  const add = (uids: string[], suspected: Conflict['suspected'], doubt?: OpenDoubt): void => {
    const [newer, older] = present
      .byUids(uids)
      .sort((a, b) => b.hlc - a.hlc || b.number - a.number);
    conflicts.set(`${newer!.uid} ${older!.uid}`, {
      memory_id: newer!.number,
      preview: preview(doubt?.cause?.text ?? liveText(newer!), chars),
      match_id: older!.number,
      match_preview: preview(doubt?.statement?.text ?? liveText(older!), chars),
      suspected,
    });
  };
  for (const { uid } of memories.filter(({ superseded }) => !superseded)) {
    const rivals = present.rivalsOf(uid);
    for (const rival of rivals) add([uid, rival], 'contradiction');
    for (const doubt of present.doubtsAbout(uid)) {
      const ends = [doubt.newer, doubt.older];
      if (ends.some((end) => rivals.includes(end))) add(ends, 'contradiction', doubt);
      else if (doubt.suspected !== 'duplicate') add(ends, doubt.suspected, doubt);
    }
  }
  return [...conflicts.values()];
}

export function noticeOf(lists: Cautions): { notice?: string } {
  const notice = [
    lists.rejected.length > 0 && 'Do not propose again what is under "rejected".',
    lists.contradictions.length > 0 && 'Settle "contradictions" with memory_review.',
  ].filter(Boolean);
  return notice.length > 0 ? { notice: notice.join(' ') } : {};
}

export interface Budgeted<Lists> {
  truncated: boolean;
  /** The characters of the whole result, as JSON. */
  budget_used: number;
  omitted?: Partial<Record<keyof Lists, number>>;
  more?: string;
}

/**
 * Renders as much of each list as fits. The lists take turns, in the order of `shares` and as often as
 * their share says, so that a long one cannot crowd out the others.
 */
export function withinBudget<Lists extends Record<string, unknown[]>, Result extends object>(
  call: Call,
  budget: number,
  lists: Lists,
  shares: Record<keyof Lists, number>,
  render: (lists: Lists) => Result,
): Result & Budgeted<Lists> {
  const names = Object.keys(shares);
  const taken = Object.fromEntries(names.map((name) => [name, lists[name]!.length]));
  const build = (): Result & Budgeted<Lists> => {
    const omitted = names
      .map((name) => [name, lists[name]!.length - taken[name]!] as const)
      .filter(([, count]) => count > 0);
    const result = {
      ...render(
        Object.fromEntries(
          names.map((name) => [name, lists[name]!.slice(0, taken[name])]),
        ) as Lists,
      ),
      truncated: omitted.length > 0,
      ...(omitted.length > 0 && {
        omitted: Object.fromEntries(omitted) as Budgeted<Lists>['omitted'],
        more: `Narrow the topic, or raise budget_chars${call.paged ? ` (up to about ${3 * LIMITS.resultTokens})` : ''}.`,
      }),
      budget_used: budget,
    };
    // The figure counts its own digits.
    for (let pass = 0; pass < 2; pass++) result.budget_used = JSON.stringify(result).length;
    return result;
  };
  const isSmall = (result: Budgeted<Lists>): boolean =>
    result.budget_used <= budget && fits(call, result);

  const whole = build();
  if (isSmall(whole)) return whole;

  const turns = names
    .flatMap((name) => lists[name]!.map((_, index) => ({ name, index })))
    .sort((a, b) => (a.index + 1) / shares[a.name]! - (b.index + 1) / shares[b.name]!);
  const take = (count: number): void => {
    for (const name of names) taken[name] = 0;
    for (const { name, index } of turns.slice(0, count)) taken[name] = index + 1;
  };
  // Each try renders the whole result, so the turns that all fit are found by halving.
  let fitting = 0;
  for (let tooMany = turns.length; tooMany - fitting > 1;) {
    const middle = (fitting + tooMany) >> 1;
    take(middle);
    if (isSmall(build())) fitting = middle;
    else tooMany = middle;
  }
  take(fitting);
  for (const { name, index } of turns.slice(fitting)) {
    if (taken[name] !== index) continue;
    taken[name] = index + 1;
    if (!isSmall(build())) taken[name] = index;
  }
  return build();
}
