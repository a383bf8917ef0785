/** Moves a memory to another project, with all that must stay beside it. */
import { isCurrentMemory, type Memory } from '../../model/memory';
import { ALL_PROJECTS, GLOBAL_PROJECT } from '../../model/projects';
import { invalid } from '../../shared/errors';
import { preview } from '../../shared/preview';
import type { Transaction } from '../../store/log/transaction';
import { fragmentOf, inProject, withUids } from '../../store/queries/conditions';
import type { Store } from '../../store/store';

export interface Moved {
  from: string;
  to: string;
  /** With the other versions in its chain. */
  count: number;
}

/** Undefined if it is there already. */
export function move(
  store: Store,
  tx: Transaction,
  memory: Memory,
  target: string,
): Moved | undefined {
  if (target === ALL_PROJECTS) throw invalid('move_to', 'name one project, or "global".');
  const [from, to] = [memory.project, store.projects.current.nameOf(target)];
  if (from === to) return undefined;
  const isDocument = store.documents.rootOf(memory) !== undefined;
  const uids = isDocument ? documentOf(store, memory, to) : chainOf(store, memory, to);
  // The first change is the one that the timeline shows.
  tx.together(() => {
    for (const uid of new Set([memory.uid, ...uids])) tx.move(uid, target);
  });
  return { from, to, count: uids.length };
}

/** Its versions and their collapsed duplicates, in the trash too. Those of other projects stay there. */
function chainOf({ present }: Store, memory: Memory, to: string): string[] {
  const chain = present.select(withUids(present.chains.kin(memory.uid)));
  const moving = new Set(chain.filter((m) => m.project === memory.project).map(({ uid }) => uid));
  for (const other of chain) {
    if (moving.has(other.uid) || other.project === to || to === GLOBAL_PROJECT) continue;
    const hiders = [other.sameAs, ...present.chains.newer(other.uid)];
    if (!hiders.some((uid) => uid !== null && moving.has(uid))) continue;
    throw invalid(
      'move_to',
      `#${memory.number} replaces #${other.number} of the project "${other.project}", which would ` +
        `then see neither. Move #${other.number} to "${to}" first, or leave both.`,
    );
  }
  const marks = to === GLOBAL_PROJECT ? [] : [...moving].flatMap((uid) => present.marksBy(uid));
  for (const other of present.byUids([...new Set(marks.map(({ uid }) => uid))])) {
    if (moving.has(other.uid) || other.project === to || !isCurrentMemory(other)) continue;
    const gone = other.outdated.find(({ by }) => moving.has(by));
    if (!gone) continue;
    const holds = JSON.stringify({ holds: [{ id: other.number, text: preview(gone.text, 200) }] });
    throw invalid(
      'move_to',
      `#${memory.number} outdates a statement of #${other.number} of the project "${other.project}", which ` +
        `would then see neither. Move #${other.number} to "${to}" first, or if it still holds: memory_review ${holds}.`,
    ).plainly(
      `#${memory.number} outdates a statement of #${other.number}, and the project ${other.project} would then see neither. Move #${other.number} too, or bring that statement back.`,
    );
  }
  return [...moving];
}

/** Every version of the document, with its fragments. */
function documentOf({ documents, present }: Store, memory: Memory, to: string): string[] {
  const key = String(memory.metadata.document_key);
  if (documents.versions(key, inProject(to)).length > 0)
    throw invalid('move_to', `"${to}" has a document ${JSON.stringify(key)} of its own.`);
  return documents
    .versions(key, inProject(memory.project))
    .flatMap(({ uid }) => [uid, ...present.pluck('uid', fragmentOf(uid))]);
}
