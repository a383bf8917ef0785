/** One action on many memories, in one transaction. They are named by uid, and read as they are now. */
import { DOCUMENT_FRAGMENT, isDocumentPart } from '../../model/documents';
import { isClosed, isWork, type CLOSED_REASONS } from '../../model/items';
import { typedKind } from '../../model/kinds';
import { isCurrentMemory, isLiveMemory, type Memory } from '../../model/memory';
import { MemoraError } from '../../shared/errors';
import { LIMITS } from '../../shared/limits';
import type { Transaction } from '../../store/log/transaction';
import { allOf, LIVE, REPLACES_ANOTHER, withUids } from '../../store/queries/conditions';
import type { Store } from '../../store/store';
import { caseless } from '../../text/comparable';
import type { Call } from '../call';
import { versionsWith } from '../documents/purge';
import { movingWith } from '../projects/move';
import { pointerTo, type Pointer } from '../results/records';

export type BulkAction =
  | { kind: 'tag' | 'untag'; tags: string[] }
  | { kind: 'move'; to: string }
  | { kind: 'pin' | 'unpin' | 'restore' }
  | { kind: 'delete'; earlier?: boolean }
  | { kind: 'status'; status: 'open' | (typeof CLOSED_REASONS)[number] };

export interface BulkResult {
  /** Of those that were named. */
  changed: number;
  /** Other versions, and the like, that had to go with them. */
  along: number;
  /** Those of a kind that the action is not for. */
  unfit: number;
  /** Those that somebody has deleted, purged or replaced since they were chosen. */
  gone: number;
  /** What `undoAll` takes. Absent if nothing was changed. */
  write?: string;
  /** Nothing was deleted: so many earlier versions would be left, and these of them be current again. */
  asks?: { earlier: number; revived: Pointer[]; moreRevived: number };
}

interface Step {
  /** It is still where the person saw it. */
  stands?: (memory: Memory) => boolean;
  fits?: (memory: Memory) => boolean;
  isDue: (memory: Memory) => boolean;
  /** The uids to write to, if those are more than their own. */
  reach?: (due: Memory[]) => string[];
  write: (tx: Transaction, memory: Memory) => void;
}

const SHOWN_REVIVED = 5;
const PREVIEW_CHARS = 300;

export function actOnAll(call: Call, uids: string[], action: BulkAction): BulkResult {
  const { store } = call;
  const { stands = isLiveMemory, fits = () => true, isDue, reach, write } = stepOf(store, action);
  const standing = store.present.select(withUids(uids)).filter(stands);
  const fitting = standing.filter(fits);
  const due = new Map(fitting.filter(isDue).map((memory) => [memory.uid, memory]));
  const all = new Set([...due.keys(), ...(reach?.([...due.values()]) ?? [])]);
  const untouched = {
    changed: 0,
    along: 0,
    unfit: standing.length - fitting.length,
    gone: new Set(uids).size - standing.length,
  };
  if (action.kind === 'delete') {
    const earlier = leftBehind(store, all);
    if (earlier.length > 0 && action.earlier === undefined)
      return { ...untouched, asks: questionAbout(store, earlier) };
    if (action.earlier) for (const uid of earlier) all.add(uid);
  }
  if (all.size === 0) return untouched;

  const others = store.present.select(withUids([...all].filter((uid) => !due.has(uid))));
  return call.write((tx) => {
    tx.atOnce(() => {
      for (const memory of [...due.values(), ...others]) write(tx, memory);
    });
    const along = others.filter((memory) => !isFragment(memory)).length;
    return { ...untouched, changed: due.size, along, write: tx.request };
  });
}

const isFragment = ({ metadata }: Memory): boolean => metadata.type === DOCUMENT_FRAGMENT;

function stepOf(store: Store, action: BulkAction): Step {
  switch (action.kind) {
    case 'tag':
    case 'untag': {
      const after = (memory: Memory): string[] =>
        (action.kind === 'tag' ? withTags : withoutTags)(memory, action.tags);
      return {
        fits: (memory) => !isDocumentPart(memory),
        isDue: (memory) => after(memory).length !== memory.tags.length,
        write: (tx, memory) => tx.setTags(memory.uid, after(memory)),
      };
    }
    case 'move':
      return {
        isDue: ({ project }) => project !== store.projects.current.nameOf(action.to),
        reach: (due) => movingWith(store, due, action.to),
        write: (tx, { uid }) => tx.move(uid, action.to),
      };
    case 'pin':
    case 'unpin':
      return {
        stands: action.kind === 'pin' ? isCurrentMemory : isLiveMemory,
        fits: ({ metadata, pinned }) => pinned || typedKind(metadata) === 'fact',
        isDue: ({ pinned }) => pinned !== (action.kind === 'pin'),
        write: (tx, { uid }) => tx.set(uid, 'pinned', action.kind === 'pin'),
      };
    case 'status': {
      const isOpen = action.status === 'open';
      const fields = {
        status: isOpen ? 'open' : 'closed',
        closed_reason: isOpen ? null : action.status,
      };
      return {
        stands: isCurrentMemory,
        fits: ({ metadata }) => isWork(metadata),
        isDue: ({ metadata }) =>
          isOpen
            ? isClosed(metadata)
            : !isClosed(metadata) || metadata.closed_reason !== action.status,
        write: (tx, { uid, metadata }) => tx.setMetadata(uid, { ...metadata, ...fields }),
      };
    }
    case 'delete':
      return {
        fits: (memory) => !isFragment(memory),
        isDue: () => true,
        reach: (due) => due.filter(isDocumentPart).flatMap((root) => versionsUpTo(store, root)),
        write: (tx, { uid }) => tx.trash(uid),
      };
    case 'restore':
      return {
        stands: () => true,
        fits: ({ partOf }) => partOf === null,
        isDue: ({ trashedAt }) => trashedAt !== null,
        write: (tx, { uid }) => tx.restore(uid),
      };
  }
}

/** A filter tells tags apart by neither case nor encoding. */
const isAmong = (tags: string[], tag: string): boolean =>
  tags.some((other) => caseless(other) === caseless(tag));

function withTags({ number, tags }: Memory, added: string[]): string[] {
  const all = added.reduce((held, tag) => (isAmong(held, tag) ? held : [...held, tag]), tags);
  if (all.length === tags.length || all.length <= LIMITS.tagsPerMemory) return all;
  throw new MemoraError(
    'invalid_input',
    `#${number} would have more than ${LIMITS.tagsPerMemory} tags, so none was tagged.`,
  );
}

function withoutTags({ tags }: Memory, removed: string[]): string[] {
  return tags.filter((tag) => !isAmong(removed, tag));
}

/** A document is deleted whole, but for a version that is newer than the one that was chosen. */
function versionsUpTo(store: Store, root: Memory): string[] {
  const versions = versionsWith(store, root);
  return versions
    .slice(
      0,
      versions.findIndex(({ uid }) => uid === root.uid),
    )
    .flatMap(({ uid, trashed }) => (trashed ? [] : uid));
}

/** The live versions that nothing would replace any more, once these have gone. */
function leftBehind({ present }: Store, going: Set<string>): string[] {
  const { chains } = present;
  const chained = present.pluck('uid', allOf(withUids([...going]), REPLACES_ANOTHER));
  const earlier = chains.predecessors(chained).flat();
  return present
    .pluck('uid', allOf(withUids(earlier), LIVE))
    .filter((uid) => !going.has(uid) && chains.heads(uid).every((head) => going.has(head)));
}

function questionAbout({ present }: Store, earlier: string[]): BulkResult['asks'] {
  const { chains } = present;
  const covered = new Set(chains.predecessors(earlier.flatMap((uid) => chains.older(uid))).flat());
  for (const uid of earlier) for (const older of chains.older(uid)) covered.add(older);
  const revived = earlier.filter((uid) => !covered.has(uid));
  return {
    earlier: earlier.length,
    revived: present
      .byUids(revived.slice(0, SHOWN_REVIVED))
      .map((one) => pointerTo(one, PREVIEW_CHARS)),
    moreRevived: Math.max(0, revived.length - SHOWN_REVIVED),
  };
}
