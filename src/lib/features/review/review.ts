/** The things that `memory_review` does, told apart by its arguments. */
import { isCurrentMemory } from '../../model/memory';
import { invalid, MemoraError } from '../../shared/errors';
import { LIMITS } from '../../shared/limits';
import { preview } from '../../shared/preview';
import type { Snapshot } from '../../store/state/snapshot';
import type { Call } from '../call';
import { pointerTo, type Pointer } from '../results/records';
import { unmerge } from '../tidy/merge';
import { listDecisions, type DecisionItem } from './history';
import { listOpen, onlyMatch, type ReviewItem } from './queue';
import { settle, VERDICTS, type Ruling } from './settle';
import { settleStatements, type Ruled, type Settled } from './statements';
import { undo } from './undo';

export interface ReviewRequest {
  memory_id?: number;
  match_id?: number;
  verdict?: Ruling;
  outdated?: Ruled[];
  holds?: Ruled[];
  undo?: string;
  decisions: boolean;
  limit: number;
  offset: number;
  project?: string;
}

export interface ReviewResult {
  count?: number;
  total?: number;
  items?: ReviewItem[];
  decisions?: DecisionItem[];
  next_offset?: number;
  status?: 'settled' | 'undone';
  decision_id?: string;
  memory_id?: number;
  /** Which of the memories concerned are current now. */
  current?: Pointer[];
  retired?: Settled['retired'];
  /** The TODOs and issues that were closed. */
  closed?: number[];
  warning?: string;
}

export function review(call: Call, request: ReviewRequest): ReviewResult {
  const { present } = call.store;
  const { memory_id, match_id, verdict, outdated, holds, limit, offset } = request;
  const [first, second] = [
    request.undo !== undefined && 'undo',
    verdict && 'verdict',
    outdated ? 'outdated' : holds && 'holds',
  ].filter(Boolean);
  if (second) throw invalid(String(first), `cannot go with ${second}. Make two calls.`);
  if (request.undo !== undefined) return undoDecision(call, request.undo);
  if (match_id !== undefined && !verdict)
    throw invalid('verdict', `is required with match_id: one of ${VERDICTS.join(', ')}.`);

  const memory = memory_id === undefined ? undefined : present.require(memory_id);
  if (outdated || holds) {
    return call.write((tx) => {
      const rulings = { memory, outdated: outdated ?? [], holds: holds ?? [] };
      const { decision, retired, closed } = settleStatements(present, tx, rulings);
      return {
        status: 'settled',
        decision_id: decision,
        retired,
        ...(closed.length > 0 && { closed }),
      };
    });
  }
  if (verdict) {
    if (!memory) throw invalid('memory_id', 'is required with verdict.');
    const match =
      match_id === undefined ? onlyMatch(present, memory) : present.require(match_id, 'match_id');
    return call.write((tx) => ({
      status: 'settled',
      decision_id: settle(present, tx, memory, match, verdict),
      current: currentOf(present, [memory.uid, match.uid]),
    }));
  }
  const project = request.project ?? (memory ? '*' : call.project);
  return (request.decisions ? listDecisions : listOpen)(call, {
    project,
    about: memory,
    limit,
    offset,
  });
}

function currentOf(present: Snapshot, uids: string[]): Pointer[] {
  return present
    .byUids(uids)
    .filter(isCurrentMemory)
    .slice(0, LIMITS.namedPerMark)
    .map((memory) => pointerTo(memory));
}

function undoDecision(call: Call, id: string): ReviewResult {
  const { present } = call.store;
  const row = call.store.decisions.byId(id.trim());
  if (!row) {
    throw new MemoraError(
      'not_found',
      `undo: there is no decision "${preview(id, 40)}". Pass decisions: true to list them.`,
    ).plainly('That can no longer be undone, as its memory has been purged.');
  }
  return call.write((tx) => {
    undo(call.store, tx, row);
    const { merge } = row.decision;
    const whole = !merge || unmerge(call.store, tx, row.uid, merge);
    return {
      status: 'undone',
      decision_id: row.decision.id,
      memory_id: present.byUid(row.uid)?.number,
      current: currentOf(present, [row.uid, ...row.decision.targets.map(({ uid }) => uid)]),
      ...(!whole && {
        warning:
          'The target was edited after the merge, so its text stays. Trim it with memory_update.',
      }),
    };
  });
}
