import { z } from 'zod';
import { where } from '../store/db/sql';
import { allOf, visibleTo } from '../store/queries/conditions';
import type { OpenDoubt } from '../store/rows';
import { describeChange } from '../text/differences';
import { readDecisions, settle, undo, VERDICTS, type DecisionRow } from '../features/review/settle';
import { invalid, MemoraError } from '../shared/errors';
import { unmerge } from '../features/tidy/merge';
import { isCurrentMemory, type Memory } from '../model/memory';
import type { Snapshot } from '../store/state/snapshot';
import { isCurrent } from '../store/state/tables';
import { preview } from '../shared/preview';
import { formatTime } from '../shared/time';
import * as inputs from './inputs';
import type { Call } from '../features/call';
import { operation } from './operation';
import { page } from '../features/results/paging';
import { pointerTo, round, type Pointer } from '../features/results/records';

export interface ReviewItem {
  kind: 'doubt' | 'contradiction';
  memory_id: number;
  match_id: number;
  preview: string;
  match_preview: string;
  suspected: OpenDoubt['suspected'];
  confidence: number;
  reason: string;
  project: string;
}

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
  undone?: true;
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
  warning?: string;
}

const PREVIEW_CHARS = 300;

export const review = operation({
  name: 'memory_review',
  description:
    'Without arguments: the open doubts and contradictions. With memory_id, match_id and verdict: settle how two memories stand, or overrule the judge. With undo: take a decision back. With decisions: true, recent decisions.',
  effect: 'writes',
  audience: 'core',
  input: {
    memory_id: inputs.id.optional(),
    match_id: inputs.id.optional().describe('May be left out if memory_id has one open item.'),
    verdict: z
      .enum(VERDICTS)
      .optional()
      .describe(
        'update: memory_id replaces match_id. outdated: the reverse. duplicate: memory_id adds nothing. related: both hold. new: unrelated.',
      ),
    undo: z.string().optional().describe('A decision_id.'),
    decisions: z.boolean().default(false),
    limit: z.int().min(1).max(1_000).default(20),
    offset: inputs.offset,
    project: inputs.readProject,
  },
  run(args, call): ReviewResult {
    const { present } = call.store;
    if (args.undo !== undefined) {
      if (args.verdict) throw invalid('undo', 'cannot go with verdict. Make two calls.');
      return undoDecision(call, args.undo);
    }
    const memory = args.memory_id === undefined ? undefined : present.require(args.memory_id);
    if (args.verdict) {
      if (!memory) throw invalid('memory_id', 'is required with verdict.');
      const match =
        args.match_id === undefined
          ? onlyMatch(present, memory)
          : present.require(args.match_id, 'match_id');
      const { verdict } = args;
      return call.write((tx) => ({
        status: 'settled',
        decision_id: settle(present, tx, memory, match, verdict),
        current: currentOf(present, [memory.uid, match.uid]),
      }));
    }
    if (args.match_id !== undefined)
      throw invalid('verdict', `is required with match_id: one of ${VERDICTS.join(', ')}.`);

    const project = args.project ?? (memory ? '*' : call.project);
    if (args.decisions) return listDecisions(call, project, memory, args.limit, args.offset);
    const open = openItems(present, project, memory);
    const shown = open.slice(args.offset, args.offset + args.limit);
    const { items, paging } = page(
      call,
      shown,
      args.offset,
      (item) => toItem(present, item),
      open.length > args.offset + args.limit,
    );
    return { count: items.length, total: open.length, items, ...paging };
  },
});

/** Open doubts, and the contradictions that someone linked by hand. */
export function openItems(present: Snapshot, project: string, about?: Memory): OpenDoubt[] {
  const scope = allOf(
    visibleTo(project, 'n'),
    about ? where('? IN (n.uid, o.uid)', about.uid) : where('1'),
  );
  const linked = present.db.all<OpenDoubt>(
    `SELECT n.uid AS newer, o.uid AS older, 'contradiction' AS suspected, 1 AS confidence, '' AS reason
     FROM links l JOIN memories n ON n.uid = l.source JOIN memories o ON o.uid = l.target
     WHERE l.type = 'contradicts' AND (n.hlc, n.number) > (o.hlc, o.number) AND ${isCurrent('n')} AND ${isCurrent('o')}
       AND NOT EXISTS (SELECT 1 FROM doubts WHERE newer = n.uid AND older = o.uid) AND ${scope.sql}
     ORDER BY n.hlc DESC`,
    ...scope.values,
  );
  return [...present.openDoubts(scope), ...linked];
}

function toItem(
  present: Snapshot,
  { newer, older, suspected, confidence, reason }: OpenDoubt,
): ReviewItem {
  const [memory, match] = present.byUids([newer, older]) as [Memory, Memory];
  return {
    kind: present.relation(newer, older).forward === 'contradicts' ? 'contradiction' : 'doubt',
    memory_id: memory.number,
    match_id: match.number,
    preview: preview(memory.content, PREVIEW_CHARS),
    match_preview: preview(match.content, PREVIEW_CHARS),
    suspected,
    confidence: round(confidence, 2),
    reason: reason || describeChange(match.content, memory.content),
    project: memory.project,
  };
}

function onlyMatch(present: Snapshot, memory: Memory): Memory {
  const matches = present.byUids(
    openItems(present, '*', memory).map(({ newer, older }) =>
      newer === memory.uid ? older : newer,
    ),
  );
  if (matches.length === 1) return matches[0]!;
  const open =
    matches.length > 0
      ? `open items with ${matches.map(({ number }) => `#${number}`).join(', ')}`
      : 'no open item';
  throw invalid('match_id', `is required, as #${memory.number} has ${open}.`);
}

function currentOf(present: Snapshot, uids: string[]): Pointer[] {
  return present
    .byUids(uids)
    .filter(isCurrentMemory)
    .map((memory) => pointerTo(memory));
}

function undoDecision(call: Call, id: string): ReviewResult {
  const { present } = call.store;
  const [row] = readDecisions(present, 'id = ?', id.trim());
  if (!row) {
    throw new MemoraError(
      'not_found',
      `undo: there is no decision "${preview(id, 40)}". Pass decisions: true to list them.`,
    );
  }
  return call.write((tx) => {
    undo(present, tx, row);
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

function listDecisions(
  call: Call,
  project: string,
  about: Memory | undefined,
  limit: number,
  offset: number,
): ReviewResult {
  const { present } = call.store;
  const { sql, values } = allOf(
    visibleTo(project, 'd'),
    about ? where('d.uid = ? OR instr(d.body, ?)', about.uid, about.uid) : where('1'),
  );
  const rows = readDecisions(
    present,
    `${sql} ORDER BY hlc DESC LIMIT ? OFFSET ?`,
    ...values,
    limit + 1,
    offset,
  );
  const { items, paging } = page(
    call,
    rows.slice(0, limit),
    offset,
    (row) => toDecisionItem(present, row),
    rows.length > limit,
  );
  return { count: items.length, decisions: items, ...paging };
}

function toDecisionItem(
  present: Snapshot,
  { uid, at, undone, decision }: DecisionRow,
): DecisionItem {
  const memory = present.byUid(uid);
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
      .byUids(decision.targets.map((target) => target.uid))
      .map(({ number }) => number),
    undone: undone || undefined,
  };
}
