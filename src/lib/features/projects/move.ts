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
  const uids = movingWith(store, [memory], to);
  // The first change is the one that the timeline shows.
  tx.together(() => {
    for (const uid of new Set([memory.uid, ...uids])) tx.move(uid, target);
  });
  return { from, to, count: uids.length };
}

/** These memories and all that must go with them. It throws if that would leave another stranded. */
export function movingWith(store: Store, memories: Memory[], target: string): string[] {
  const { present, documents, projects } = store;
  const to = projects.current.nameOf(target);
  const moving = new Set<string>();
  const chains: [Memory, Memory[]][] = [];
  const keys = new Set<string>();
  for (const memory of memories) {
    if (moving.has(memory.uid)) continue;
    if (documents.rootOf(memory)) {
      for (const uid of documentOf(store, memory, to, keys)) moving.add(uid);
      continue;
    }
    // Its versions and their collapsed duplicates, in the trash too. Those of other projects stay there.
    const kin = present.chains.kin(memory.uid);
    const chain = kin.length > 1 ? present.select(withUids(kin)) : [memory];
    for (const { uid, project } of chain) if (project === memory.project) moving.add(uid);
    chains.push([memory, chain]);
  }
  if (to !== GLOBAL_PROJECT)
    for (const [memory, chain] of chains) assertNoneStranded(store, memory, chain, moving, to);
  return [...moving];
}

function assertNoneStranded(
  { present }: Store,
  memory: Memory,
  chain: Memory[],
  moving: Set<string>,
  to: string,
): void {
  for (const other of chain) {
    if (moving.has(other.uid) || other.project === to) continue;
    const hiders = [other.sameAs, ...present.chains.newer(other.uid)];
    if (!hiders.some((uid) => uid !== null && moving.has(uid))) continue;
    throw invalid(
      'move_to',
      `#${memory.number} replaces #${other.number} of the project "${other.project}", which would ` +
        `then see neither. Move #${other.number} to "${to}" first, or leave both.`,
    ).plainly(
      `#${memory.number} replaces #${other.number}, and the project ${other.project} would then see neither. Move #${other.number} first.`,
    );
  }
  const marks = chain.flatMap(({ uid }) => (moving.has(uid) ? present.marksBy(uid) : []));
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
}

/** Every version of the document, with its fragments. `arriving` has the keys that move with it. */
function documentOf(
  { documents, present }: Store,
  memory: Memory,
  to: string,
  arriving: Set<string>,
): string[] {
  const key = String(memory.metadata.document_key);
  if (arriving.has(key) || documents.versions(key, inProject(to)).length > 0)
    throw invalid('move_to', `"${to}" has a document ${JSON.stringify(key)} of its own.`).plainly(
      `The project ${to} would have two documents called ${key}, so nothing was moved.`,
    );
  arriving.add(key);
  return documents
    .versions(key, inProject(memory.project))
    .flatMap(({ uid }) => [uid, ...present.pluck('uid', fragmentOf(uid))]);
}
