/** Ties notes to what they name in the caller's checkout. */
import { DOCUMENT_ROOT } from '../../model/documents';
import type { Memory } from '../../model/memory';
import { GLOBAL_PROJECT } from '../../model/projects';
import { pause } from '../../shared/pause';
import type { Anchored, Unanchored } from '../../shared/repository';
import { HAS_PENDING_NAMES } from '../../store/queries/anchors';
import { allOf, CURRENT, inProject } from '../../store/queries/conditions';
import { namesIn } from '../../text/code-names';
import type { Call } from '../call';

const NOTES_PER_WRITE = 200;

/** Only the notes of its own project are about a checkout. A document is, through its fragments. */
export function isAboutCheckout(call: Call, { project, metadata }: Memory): boolean {
  return project === call.project && project !== GLOBAL_PROJECT && metadata.type !== DOCUMENT_ROOT;
}

export function areOfOneRepository(a: Anchored, b: Anchored): boolean {
  return a.marks.some((mark) => b.marks.includes(mark));
}

/**
 * The anchors of some notes, by uid. Those that have none yet get them now. `due` says which others
 * are looked at again: all that were `written` just now, or those with `pending` names.
 */
export async function anchorsOf(
  call: Call,
  memories: Memory[],
  due?: 'written' | 'pending',
): Promise<Map<string, Anchored>> {
  const notes = memories.filter((memory) => isAboutCheckout(call, memory));
  const held = call.store.anchors.of(notes.map(({ uid }) => uid));
  const open = notes.flatMap((memory): (Unanchored & { memory: Memory })[] => {
    const anchored = due === 'written' ? undefined : held.get(memory.uid);
    const names = anchored ? due && anchored.pending : namesIn(memory.content);
    const writtenAt = due === 'written' ? undefined : (memory.updatedAt ?? memory.createdAt);
    return names ? [{ memory, names, writtenAt }] : [];
  });
  if (open.length === 0) return held;

  const found = await call.repository?.anchor(
    open.map(({ names, writtenAt }) => ({ names, writtenAt })),
  );
  if (!found) return held;
  const made = open.flatMap(({ memory }, place): [Memory, Anchored][] => {
    const [fresh, earlier] = [found[place]!, due === 'pending' ? held.get(memory.uid) : undefined];
    if (earlier && !areOfOneRepository(earlier, fresh)) return [];
    return [[memory, { ...fresh, anchors: [...(earlier?.anchors ?? []), ...fresh.anchors] }]];
  });
  for (let start = 0; start < made.length; start += NOTES_PER_WRITE) {
    if (start > 0) await pause();
    keep(call, made.slice(start, start + NOTES_PER_WRITE), held);
  }
  for (const [{ uid }, anchored] of made) held.set(uid, anchored);
  return held;
}

/** Leaves out a note that was edited, purged or anchored while the checkout was asked. */
function keep(call: Call, made: [Memory, Anchored][], before: Map<string, Anchored>): void {
  const { present, anchors } = call.store;
  const now = anchors.of(made.map(([{ uid }]) => uid));
  const standing = made.filter(
    ([{ uid, content }]) =>
      present.byUid(uid)?.content === content &&
      JSON.stringify(now.get(uid)) === JSON.stringify(before.get(uid)),
  );
  if (standing.length === 0) return;
  call.writeAside((tx) => {
    for (const [{ uid, content }, anchored] of standing) tx.anchor(uid, content, anchored);
  });
}

/** Looks for the names that calls in a large checkout had no time for. With `all`, no note is left unmet. */
export async function catchUp(call: Call, all: boolean): Promise<{ notes: number }> {
  const waiting = call.store.present.select(
    allOf(!all && HAS_PENDING_NAMES, inProject(call.project), CURRENT),
  );
  await anchorsOf(call, waiting, 'pending');
  return { notes: waiting.length };
}
