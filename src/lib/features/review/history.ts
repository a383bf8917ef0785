/** The decisions that were made, for a reader who looks for one to undo. */
import type { Standing } from '../../model/lineage';
import { LIMITS } from '../../shared/limits';
import { head, preview } from '../../shared/preview';
import { formatTime } from '../../shared/time';
import type { DecisionRow } from '../../store/rows';
import type { Snapshot } from '../../store/state/snapshot';
import { withStanding } from '../absorb/marks';
import type { Call } from '../call';
import { page, type Paging } from '../results/paging';
import { round } from '../results/records';
import { PREVIEW_CHARS, type Listing } from './queue';

export interface DecisionItem {
  decision_id: string;
  at: string;
  action: string;
  label: string;
  confidence: number;
  reason: string;
  judge: string;
  fact: string;
  memory_id?: number;
  target_ids: number[];
  unlisted_targets?: number;
  retired?: { id: number; text: string }[];
  /** Those that nobody has settled. */
  suspects?: { id: number; text: string }[];
  undone?: true;
}

const MAX_QUOTES = 20;

export function listDecisions(
  call: Call,
  { project, about, limit, offset }: Listing,
): { count: number; decisions: DecisionItem[] } & Paging {
  const { present, decisions } = call.store;
  const rows = decisions.recent(project, about?.uid, limit + 1, offset);
  const render = (row: DecisionRow): DecisionItem => toDecisionItem(present, row);
  const { items, paging } = page(call, rows.slice(0, limit), offset, render, rows.length > limit);
  return { count: items.length, decisions: items, ...paging };
}

function toDecisionItem(
  present: Snapshot,
  { uid, at, undone, decision }: DecisionRow,
): DecisionItem {
  const memory = present.byUid(uid);
  const quotes = (standing: Standing): DecisionItem['retired'] => {
    const found = withStanding(present, decision.marked ?? [], standing)
      .slice(0, MAX_QUOTES)
      .map((marked) => ({
        id: present.numberOf(marked.uid)!,
        text: (standing === 'suspected' ? preview : head)(marked.text, PREVIEW_CHARS),
      }));
    return found.length > 0 ? found : undefined;
  };
  return {
    decision_id: decision.id,
    at: formatTime(at),
    action: decision.action,
    label: decision.label,
    confidence: round(decision.confidence, 2),
    reason: decision.reason,
    judge: decision.judge,
    fact: preview(decision.skipped?.content ?? memory?.content ?? '', PREVIEW_CHARS),
    memory_id: memory?.number,
    target_ids: present
      .byUids(decision.targets.slice(0, LIMITS.idsPerWrite).map((target) => target.uid))
      .map(({ number }) => number),
    unlisted_targets: Math.max(0, decision.targets.length - LIMITS.idsPerWrite) || undefined,
    retired: quotes('outdated'),
    suspects: quotes('suspected'),
    undone: undone || undefined,
  };
}
