/** Takes back an action on many memories, from the log. What has been changed since is left as it is. */
import { fold, type FoldedMemory } from '../../model/fold';
import { isLineage } from '../../model/lineage';
import type { Entry, Payload } from '../../model/payloads';
import { MemoraError } from '../../shared/errors';
import { LIMITS } from '../../shared/limits';
import type { Transaction } from '../../store/log/transaction';
import { allOf, fragmentOf, STANDS_ALONE, withUids } from '../../store/queries/conditions';
import { BY_NUMBER } from '../../store/queries/orders';
import type { Write } from '../../store/rows';
import type { Store } from '../../store/store';
import type { Call } from '../call';

export interface Undone {
  undone: number;
  /** How many were left because of a later change, and the first of their numbers. */
  left: number;
  leftIds: number[];
}

/** What the action did to one memory. */
interface Done {
  own: Payload[];
  later: Payload[];
  before: FoldedMemory;
  now: FoldedMemory;
}

/** The timeline asks about every event that it shows, so it looks at so many memories of each. */
const SAMPLE = 25;

export function undoAll(call: Call, request: string): Undone {
  const { store } = call;
  const write = store.history.changedBy(request);
  if (!write) throw new MemoraError('not_found', 'That change is no longer in the log.');
  const done = stillDone(store, write.uids, write.hlc);
  const left = overtaken(store, done, write.hlc);
  const leftIds = store.present.pluck('number', withUids([...left]), {
    order: BY_NUMBER,
    limit: LIMITS.namedPerMark,
  });
  const result = { undone: done.size - left.size, left: left.size, leftIds };
  if (result.undone === 0) return result;
  return call.write((tx) => {
    tx.atOnce(() => {
      for (const [uid, one] of done) if (!left.has(uid)) revert(tx, uid, one);
    });
    return result;
  });
}

/** For a write of `actOnAll` or `undoAll`: how many it changed, and whether an undo would do anything. */
export function standingOf(
  store: Store,
  { tool, request }: Write,
): { count: number; stands: boolean } | undefined {
  const write = ['app_bulk', 'app_bulk_undo'].includes(tool) && store.history.changedBy(request);
  if (!write || write.uids.length < 2) return undefined;
  const done = stillDone(store, write.uids.slice(0, SAMPLE), write.hlc);
  return {
    count: store.present.count(allOf(withUids(write.uids), STANDS_ALONE)),
    stands: overtaken(store, done, write.hlc).size < done.size,
  };
}

/** Without the memories that are as they were before. */
function stillDone({ history }: Store, uids: string[], hlc: number): Map<string, Done> {
  const done = new Map<string, Done>();
  for (const [uid, entries] of history.entriesOfEach(uids)) {
    const one = doneTo(entries, hlc);
    if (one?.own.some((change) => valueIn(one.before, change) !== valueIn(one.now, change)))
      done.set(uid, one);
  }
  return done;
}

const payloadsOf = (entries: Entry[]): Payload[] => entries.map(({ payload }) => payload);

function doneTo(entries: Entry[], hlc: number): Done | undefined {
  const before = fold(entries.filter((entry) => entry.hlc < hlc)).memory;
  const now = fold(entries).memory;
  if (!before || !now) return undefined;
  const own = payloadsOf(entries.filter((entry) => entry.hlc === hlc));
  return { own, later: payloadsOf(entries.filter((entry) => entry.hlc > hlc)), before, now };
}

function fieldOf(change: Payload): string {
  if (change.kind === 'tag') return `tag ${change.tag}`;
  if (change.kind === 'meta') return `meta ${change.key}`;
  return change.kind === 'set' ? change.field : change.kind;
}

/** The value of the field that a change sets, in a form that can be compared. */
function valueIn(memory: FoldedMemory, change: Payload): unknown {
  if (change.kind === 'tag') return memory.tags.includes(change.tag);
  if (change.kind === 'meta') return JSON.stringify(memory.metadata[change.key]);
  const { pinned, filing, trashedAt } = memory;
  return { pinned, project: JSON.stringify(filing), trashed: trashedAt !== null }[fieldOf(change)];
}

function revert(tx: Transaction, uid: string, { own, before, now }: Done): void {
  let { tags } = now;
  const metadata = { ...now.metadata };
  for (const change of own) {
    const field = fieldOf(change);
    if (change.kind === 'tag')
      tags = change.present ? tags.filter((tag) => tag !== change.tag) : [...tags, change.tag];
    else if (change.kind === 'meta') metadata[change.key] = before.metadata[change.key];
    else if (field === 'pinned') tx.set(uid, 'pinned', before.pinned);
    else if (field === 'project') tx.set(uid, 'project', before.filing);
    else if (before.trashedAt === null) tx.restore(uid);
    else tx.trash(uid, before.trashReason ?? undefined);
  }
  if (tags !== now.tags) tx.setTags(uid, tags);
  if (own.some(({ kind }) => kind === 'meta')) tx.setMetadata(uid, metadata);
}

const reshapesChain = (change: Payload): boolean =>
  (change.kind === 'link' && (change.slot === 'lineage' || isLineage(change.type))) ||
  (change.kind === 'statement' && change.standing === 'outdated') ||
  fieldOf(change) === 'sameAs';

const rewrites = (change: Payload): boolean =>
  reshapesChain(change) || /^(content|tag|meta|pinned|project)\b/.test(fieldOf(change));

/** The memories of which an undo would overwrite, hide or tear apart a later change. */
function overtaken(store: Store, done: Map<string, Done>, hlc: number): Set<string> {
  const { present, history, decisions, documents } = store;
  const sinceThen = new Map([...done].map(([uid, { later }]) => [uid, later]));
  const laterOf = (uid: string): Payload[] =>
    sinceThen.get(uid) ?? payloadsOf(history.entries(uid).filter((entry) => entry.hlc > hlc));
  const verdicts = new Map<string, boolean>();
  /** A chain is looked at once, however many of its versions ask. */
  const inChain = (uid: string, matters: (change: Payload) => boolean): boolean => {
    if (!verdicts.has(uid)) {
      const kin = present.chains.kin(uid);
      const verdict = kin.some((one) => laterOf(one).some(matters));
      for (const one of kin) verdicts.set(one, verdict);
    }
    return verdicts.get(uid)!;
  };
  const isOvertaken = (uid: string, { own, later, before }: Done): boolean => {
    const fields = own.map(fieldOf);
    if (later.some((change) => fields.includes(fieldOf(change)))) return true;
    // A status and its reason are one thing.
    if (own[0]!.kind === 'meta')
      return later.some((change) => /^meta (status|closed_reason)$/.test(fieldOf(change)));
    if (fields[0] === 'project') return inChain(uid, reshapesChain);
    if (fields[0] !== 'trashed') return false;
    // Coming back, it would hide what was current meanwhile. Going, it would take its changes along.
    if (inChain(uid, rewrites)) return true;
    const isRepeated = (): boolean =>
      decisions.after(hlc, uid).some(({ decision }) => decision.skipped);
    return before.trashedAt !== null && isRepeated();
  };

  const left = new Set([...done].filter((pair) => isOvertaken(...pair)).map(([uid]) => uid));
  // What was moved together stays together.
  for (const uid of left) {
    if (fieldOf(done.get(uid)!.own[0]!) !== 'project') continue;
    const marks = [
      ...present.marksOn(uid).map((mark) => ({ ...mark, uid })),
      ...present.marksBy(uid),
    ];
    const tied = [
      ...present.chains.kin(uid),
      ...present.pluck('uid', fragmentOf(uid)),
      documents.rootOf(present.byUid(uid)!) ?? uid,
      ...marks.flatMap((mark) => (mark.standing === 'outdated' ? [mark.uid, mark.by] : [])),
    ];
    for (const other of tied) if (done.has(other)) left.add(other);
  }
  return left;
}
