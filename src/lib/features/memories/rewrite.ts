/** What the app's editors save. Each is one transaction, and none overwrites what its writer has not seen. */
import { assertNotDocumentPart } from '../../model/documents';
import type { Base, WrittenType } from '../../model/editing';
import { newItem, URGENCY } from '../../model/items';
import { isCurrentMemory, type Memory } from '../../model/memory';
import type { Draft } from '../../model/payloads';
import { MemoraError } from '../../shared/errors';
import { LIMITS } from '../../shared/limits';
import type { Transaction } from '../../store/log/transaction';
import type { Snapshot } from '../../store/state/snapshot';
import type { Call } from '../call';
import { createEmbedded } from './create';

export interface Saved {
  id: number;
  uid: string;
  content: string;
  tags: string[];
  redacted: boolean;
}

/** The memory as somebody else has left it. If they replaced it, the one that took its place. */
export interface Conflict extends Base {
  id: number;
  agent: string | null;
  at: number;
}

interface Rewrite {
  base: Base;
  content?: string;
  tags?: string[];
}

export function rewrite(
  call: Call,
  { base, content = base.content, tags = base.tags }: Rewrite,
): { saved: Saved } | { conflict: Conflict } {
  const { present, history } = call.store;
  const memory = latestOf(present, base);
  assertNotDocumentPart(memory, 'update');
  const rewords = content !== base.content && content !== memory.content;
  if (memory.uid !== base.uid || (rewords && memory.content !== base.content)) {
    const { agent, at } = history.revisions(memory).at(-1)!;
    const { uid, number: id, content, tags } = memory;
    return { conflict: { uid, id, content, tags, current: isCurrentMemory(memory), agent, at } };
  }
  // Tags cannot clash: each side's additions and removals stand.
  const merged = allowed([
    ...memory.tags.filter((tag) => tags.includes(tag) || !base.tags.includes(tag)),
    ...tags.filter((tag) => !base.tags.includes(tag)),
  ]);
  return call.write((tx) => {
    if (rewords) tx.setContent(memory.uid, content);
    tx.setTags(memory.uid, merged);
    return { saved: savedOf(tx, present.byUid(memory.uid)!) };
  });
}

function latestOf(present: Snapshot, { uid, current }: Base): Memory {
  const memory = present.require(present.requireNumber(uid));
  if (!current || !memory.superseded) return memory;
  return present.byUids(present.chains.heads(memory.uid))[0] ?? memory;
}

export function compose(
  call: Call,
  type: WrittenType,
  { project, content, tags }: Omit<Draft, 'metadata'>,
): Promise<Saved> {
  const item =
    type === 'note'
      ? { tags: [], metadata: {} }
      : newItem(type, { status: 'open', [URGENCY[type].key]: URGENCY[type].usual }, project);
  const draft = { project, content, ...item, tags: allowed([...item.tags, ...tags]) };
  return createEmbedded(call, draft, savedOf);
}

function allowed(given: string[]): string[] {
  const tags = [...new Set(given)];
  if (tags.length <= LIMITS.tagsPerMemory) return tags;
  throw new MemoraError(
    'invalid_input',
    `It would have ${tags.length} tags, and a memory takes up to ${LIMITS.tagsPerMemory}.`,
  );
}

function savedOf({ redactor }: Transaction, { number, uid, content, tags }: Memory): Saved {
  return { id: number, uid, content, tags, redacted: redactor.kinds.size > 0 };
}
