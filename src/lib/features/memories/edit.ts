import { assertNotDocumentPart } from '../../model/documents';
import { checkItem } from '../../model/items';
import { typedKind, type NoteKind } from '../../model/kinds';
import { isCurrentMemory } from '../../model/memory';
import { normaliseMetadata, patchMetadata, withGivenKind } from '../../model/metadata';
import type { Draft } from '../../model/payloads';
import { invalid } from '../../shared/errors';
import type { Call } from '../call';
import { move, type Moved } from '../projects/move';
import { otherProjects } from '../projects/unknown';
import { confirmed } from '../repository/drift';
import { round, warningOf, type Warned } from '../results/records';
import { written, type Written } from '../results/written';

interface Edit extends Partial<Omit<Draft, 'project'>> {
  memory_id: number;
  kind?: NoteKind;
  move_to?: string;
  replace_metadata: boolean;
  confirm: boolean;
}

export async function updateMemory(
  call: Call,
  { memory_id, content, kind, metadata, tags, replace_metadata, move_to, confirm }: Edit,
): Promise<Written & Warned & { moved?: Moved }> {
  const asked = call.store.present.require(memory_id);
  // A new text is anchored anew in any case.
  const keepsText = (content ?? asked.content) === asked.content;
  const anchored = confirm && keepsText && (await confirmed(call, asked));
  const memory = call.store.present.require(memory_id);
  const edits = content !== undefined || kind || metadata || tags;
  if (edits) assertNotDocumentPart(memory, 'update');
  if (!edits && !move_to && !confirm)
    throw invalid(
      'content',
      'give content, kind, metadata, tags or move_to: there is nothing to change.',
    ).plainly('There is nothing to change.');
  const patched =
    metadata &&
    checkItem(
      replace_metadata ? normaliseMetadata(metadata) : patchMetadata(memory.metadata, metadata),
      metadata,
      'metadata.',
    );
  const next = kind ? withGivenKind(patched ?? memory.metadata, kind, metadata ?? {}) : patched;
  const others = move_to && otherProjects(call, move_to);
  const warning = warningOf(others ? [`"${move_to}" is a new project. ${others}`] : []);
  return call.write((tx) => {
    if (content !== undefined && content !== memory.content) tx.setContent(memory.uid, content);
    if (anchored) tx.anchor(asked.uid, asked.content, anchored);
    if (confirm) tx.affirm(memory);
    if (tags) tx.setTags(memory.uid, tags);
    if (next) tx.setMetadata(memory.uid, next);
    const moved = move_to === undefined ? undefined : move(call.store, tx, memory, move_to);
    return { ...written(call, tx, memory.uid), moved, ...warning };
  });
}

export function pinMemory(call: Call, memory_id: number, pinned: boolean): Written {
  const { present } = call.store;
  const memory = present.require(memory_id);
  const typed = typedKind(memory.metadata);
  if (pinned && typed !== 'fact')
    throw invalid(
      'memory_id',
      `#${memory.number} is a ${typed}, and only a note can be pinned.`,
    ).plainly(`#${memory.number} cannot be pinned, as only a note can.`);
  if (pinned && !isCurrentMemory(memory)) {
    const current = present.numberOf(present.chains.heads(memory.uid)[0]!);
    throw invalid('memory_id', `#${memory.number} was replaced by #${current}. Pin that one.`);
  }
  return call.write((tx) => {
    if (memory.pinned !== pinned) tx.set(memory.uid, 'pinned', pinned);
    return written(call, tx, memory.uid);
  });
}

export function boostMemory(
  call: Call,
  memory_id: number,
  boost_amount: number,
): Written & { boosted_by: number } {
  const { uid, importance } = call.store.present.require(memory_id);
  const raised = round(Math.max(0, importance + boost_amount));
  return call.write((tx) => {
    tx.set(uid, 'importance', raised);
    return { ...written(call, tx, uid), boosted_by: round(raised - importance) };
  });
}
