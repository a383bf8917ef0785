/** A person's or an agent's word on two memories, and the undoing of any decision. */
import { GLOBAL_PROJECT } from '../../model/projects';
import type { Value } from '../../store/db/database';
import { assertNotDocumentPart } from '../../model/documents';
import { howToCall, invalid, MemoraError } from '../../shared/errors';
import type { Decision } from '../../model/payloads';
import type { Transaction } from '../../store/log/transaction';
import type { Label } from '../../model/ports';
import { assertMayReplace } from '../../model/items';
import type { Memory } from '../../model/memory';
import type { Snapshot } from '../../store/state/snapshot';
import { describeChange } from '../../text/differences';
import { supersede } from '../absorb/enact';

export const VERDICTS = [
  'update',
  'outdated',
  'duplicate',
  'contradiction',
  'related',
  'new',
] as const;
export type Ruling = (typeof VERDICTS)[number];

export interface DecisionRow {
  uid: string;
  at: number;
  undone: boolean;
  decision: Decision;
}

export function readDecisions(
  snapshot: Snapshot,
  condition: string,
  ...values: Value[]
): DecisionRow[] {
  return snapshot.db
    .all<{ uid: string; at: number; undone: number; body: string }>(
      `SELECT uid, at, undone, body FROM decisions d WHERE ${condition}`,
      ...values,
    )
    .map(({ uid, at, undone, body }) => ({
      uid,
      at,
      undone: Boolean(undone),
      decision: JSON.parse(body) as Decision,
    }));
}

/** Refuses an edge that would hide a memory from a project that cannot see its successor, or loop. */
export function checkSupersedes(
  snapshot: Snapshot,
  newer: Memory,
  older: Memory,
  argument: string,
): void {
  assertNotDocumentPart(older, 'supersede');
  assertNotDocumentPart(newer, 'supersede a memory with');
  assertMayReplace(newer.metadata, older, argument);
  if (newer.project !== older.project && newer.project !== GLOBAL_PROJECT) {
    throw invalid(
      argument,
      `#${older.number} belongs to project "${older.project}", and #${newer.number} to "${newer.project}". ` +
        `Absorb the newer fact with project "${older.project}", or keep both as related.`,
    );
  }
  if (snapshot.chains.successors(newer.uid).includes(older.uid)) {
    throw invalid(
      argument,
      `#${older.number} already supersedes #${newer.number}. First undo that decision with memory_review, or call ${howToCall('unlink', `{"from_id":${older.number},"to_id":${newer.number}}`)}.`,
    );
  }
}

/** Rules on how `memory` stands to `match`, whatever was decided before. Gives the decision's id. */
export function settle(
  present: Snapshot,
  tx: Transaction,
  memory: Memory,
  match: Memory,
  verdict: Ruling,
): string {
  if (memory.uid === match.uid) throw invalid('match_id', 'must be another memory than memory_id.');
  for (const end of [memory, match]) assertNotDocumentPart(end, 'rule on');
  // The record belongs to the side that holds the doubt, so that an undo can open it again.
  const [owner, other] = present.relation(match.uid, memory.uid).doubt
    ? [match, memory]
    : [memory, match];
  const before = present.relation(owner.uid, other.uid);
  tx.setRelation(owner.uid, other.uid, { forward: null, backward: null, doubt: null });

  if (verdict === 'update' || verdict === 'outdated') {
    const [newer, older] = verdict === 'update' ? [memory, match] : [match, memory];
    checkSupersedes(present, newer, older, 'verdict');
    supersede(present, tx, newer.uid, older.uid);
  } else if (verdict === 'duplicate') {
    checkSupersedes(present, match, memory, 'verdict');
    // What the duplicate had replaced must stay replaced.
    for (const edge of present.edges(memory.uid)) {
      if (
        edge.type === 'supersedes' &&
        !present.relation(match.uid, edge.uid).forward?.startsWith('supersede')
      ) {
        tx.connect(match.uid, edge.uid, 'supersedes');
      }
    }
    tx.set(memory.uid, 'sameAs', match.uid);
  } else if (verdict !== 'new') {
    tx.connect(memory.uid, match.uid, verdict === 'related' ? 'related_to' : 'contradicts');
  }

  const label: Label = verdict === 'outdated' ? 'update' : verdict;
  const reason =
    verdict === 'outdated'
      ? describeChange(memory.content, match.content)
      : describeChange(match.content, memory.content);
  return tx.decide(owner.uid, {
    project: owner.project,
    action: 'settled',
    label,
    confidence: 1,
    reason,
    judge: 'caller',
    targets: [{ uid: other.uid, before }],
  });
}

/** Takes a decision back. No text is lost by that: a fact that was simply stored goes to the trash. */
export function undo(
  present: Snapshot,
  tx: Transaction,
  { uid, decision, undone }: DecisionRow,
): void {
  if (undone)
    throw new MemoraError(
      'invalid_input',
      `undo: decision ${decision.id} has been undone already.`,
    );
  if (decision.skipped) tx.create(decision.skipped, { uid });
  if (decision.action === 'created') tx.trash(uid, 'undone');
  for (const { uid: target, before } of decision.targets) {
    if (present.byUid(uid)?.sameAs === target) tx.set(uid, 'sameAs', null);
    if (present.byUid(target)?.sameAs === uid) tx.set(target, 'sameAs', null);
    tx.setRelation(uid, target, before);
  }
  tx.markUndone(uid, decision.id);
}
