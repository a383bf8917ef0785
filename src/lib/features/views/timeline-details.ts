/** What one write did, and the call that takes it back. That is offered only while the write stands. */
import { isLineage } from '../../model/lineage';
import type { Metadata } from '../../model/payloads';
import { fold, type Folded, type FoldedMemory } from '../../model/fold';
import { filedUnder } from '../../model/project-records';
import { isLiveMemory, type Memory } from '../../model/memory';
import type { Write } from '../../store/rows';
import type { Store } from '../../store/store';
import { refTo, type Ref } from '../../shared/calls';
import { preview } from '../../shared/preview';
import { linkBetween, type LinkArguments } from './relink';
import { GAP } from '../../text/spans';
import { withStanding } from '../absorb/marks';

type Edit = { content?: string; tags?: string[]; metadata?: Metadata; move_to?: string };

export type Undo =
  | { tool: 'app_undo_decisions'; args: { decisions: string[] } }
  | { tool: 'app_bulk_undo'; args: { write: string } }
  | { tool: 'memory_delete' | 'memory_restore'; args: { memory_id: Ref } }
  | { tool: 'memory_update'; args: { memory_id: Ref } & Edit }
  | { tool: 'memory_pin'; args: { memory_id: Ref; pinned: boolean } }
  | { tool: 'memory_link'; args: LinkArguments }
  | { tool: 'memory_unlink'; args: { from_id: Ref; to_id: Ref } };

export interface Details {
  /** The text that was written then. */
  text?: string;
  /** The text that an edit replaced. */
  before?: string;
  /** The statements that it outdated, while they are. */
  outdated?: string[];
  /** How many more memories the same write created, or pairs it settled. */
  others?: number;
  reason?: string;
  confidence?: number;
  judge?: string;
  undone?: boolean;
  undo?: Undo;
}

export const TEXT_CHARS = 400;
const LEAD_CHARS = 60;
const MAX_QUOTES = 5;
const REASON_CHARS = 160;

const offer = (stands: boolean, undo: Undo): Details => (stands ? { undo } : {});
const same = (a: unknown, b: unknown): boolean => JSON.stringify(a) === JSON.stringify(b);
const textOf = (state: FoldedMemory | null): string | undefined => state?.revisions.at(-1)?.content;

export function detailsOf(store: Store, write: Write, memory: Memory | undefined): Details {
  const { present, history } = store;
  const { hlc, payload } = write;
  if (!payload) return {};
  const stateAt = (until: number): Folded =>
    fold(memory ? history.entries(memory.uid).filter((entry) => entry.hlc <= until) : []);
  // To delete it would take along what was done to it since, or bring back what it has replaced.
  const isAsWritten = (): boolean => {
    const then = stateAt(hlc).memory;
    if (!memory || !then || memory.superseded) return false;
    const { content, tags, metadata, pinned } = memory;
    return (
      same(
        [textOf(then), then.tags, then.metadata, then.pinned],
        [content, tags, metadata, pinned],
      ) && present.chains.older(memory.uid).every((uid) => stateAt(hlc).lineage.has(uid))
    );
  };

  if (payload.kind === 'decision') {
    const { id, action, reason, confidence, judge, skipped, marked = [] } = payload.decision;
    const undone = store.decisions.isUndone(id);
    const text = skipped?.content ?? textOf(stateAt(hlc).memory);
    // A person settles many pairs in one write, and takes them back together.
    const isVerdict = action === 'settled' || action === 'merged';
    const decisions = isVerdict ? history.decisionsMade(write.id) : [id];
    const undo = offer(!undone && (action !== 'created' || isAsWritten()), {
      tool: 'app_undo_decisions',
      args: { decisions },
    });
    const outdated = withStanding(present, marked, 'outdated')
      .slice(0, MAX_QUOTES)
      .map((mark) => preview(mark.text, TEXT_CHARS));
    return {
      text,
      reason,
      confidence,
      judge,
      undone,
      outdated,
      others: decisions.length - 1,
      ...undo,
    };
  }
  if (!memory || payload.kind === 'undo') return {};
  const args = { memory_id: refTo(memory) };
  const live = isLiveMemory(memory);

  if (payload.kind === 'create') {
    const others = history.countCreated(write.id) - 1;
    const undo = offer(live && others === 0 && isAsWritten(), { tool: 'memory_delete', args });
    return { text: payload.content, others, ...undo };
  }
  if (payload.kind === 'link') {
    const target = present.byUid(write.uids[1]!);
    if (!target || !live || !isLiveMemory(target)) return {};
    const { forward, beside } = present.relation(memory.uid, target.uid);
    const chained = payload.slot ? payload.slot === 'lineage' : isLineage(payload.type);
    const stands =
      (beside && !chained ? beside[0] : forward) === payload.type && !(beside && chained);
    const { links, lineage } = stateAt(hlc - 1);
    const [link, chain] = [links.get(target.uid), lineage.get(target.uid)];
    const earlier = chained ? chain : (link ?? (payload.slot ? undefined : chain));
    const relink = earlier && linkBetween(memory, target, earlier);
    if (relink)
      return offer(stands && earlier !== payload.type, { tool: 'memory_link', args: relink });
    const ends = { from_id: refTo(memory), to_id: refTo(target) };
    return offer(stands && payload.type !== null, { tool: 'memory_unlink', args: ends });
  }
  if (payload.kind === 'set' && payload.field === 'trashed') {
    if (!payload.value) return offer(live && isAsWritten(), { tool: 'memory_delete', args });
    const undo = offer(memory.trashedAt !== null, { tool: 'memory_restore', args });
    return { reason: payload.value.reason ?? undefined, ...undo };
  }
  if (payload.kind === 'set' && payload.field === 'pinned') {
    const back = { tool: 'memory_pin', args: { ...args, pinned: !payload.value } } as const;
    const stands = live && memory.pinned === payload.value && (payload.value || !memory.superseded);
    return { reason: payload.value ? 'pinned it' : 'unpinned it', ...offer(stands, back) };
  }
  const [before, after] = [stateAt(hlc - 1).memory, stateAt(hlc).memory];
  return before && after ? editOf(store, memory, before, after) : {};
}

function editOf(
  { projects }: Store,
  now: Memory,
  before: FoldedMemory,
  after: FoldedMemory,
): Details {
  const [from, to] = [before, after].map(({ filing }) =>
    projects.current.nameOf(filedUnder(filing)),
  );
  const text = textOf(after);
  const reworded = textOf(before) !== text;
  const added = after.tags.filter((tag) => !before.tags.includes(tag));
  const removed = before.tags.filter((tag) => !after.tags.includes(tag));
  const keys = Object.keys({ ...before.metadata, ...after.metadata }).filter(
    (key) => !same(before.metadata[key], after.metadata[key]),
  );
  const reasons = [
    ...added.map((tag) => `added the tag ${tag}`),
    ...removed.map((tag) => `removed the tag ${tag}`),
    ...keys.map((key) => describe(key, after.metadata[key])),
    ...(before.importance === after.importance ? [] : ['changed its importance']),
    ...(from === to ? [] : [`moved from ${from} to ${to}`]),
  ];
  const back: Edit = {
    ...(from !== to && { move_to: from }),
    ...(reworded && { content: textOf(before) }),
    ...(added.length + removed.length > 0 && {
      tags: [...now.tags.filter((tag) => !added.includes(tag)), ...removed],
    }),
    ...(keys.length > 0 && {
      metadata: Object.fromEntries(keys.map((key) => [key, before.metadata[key] ?? null])),
    }),
  };
  const stands =
    isLiveMemory(now) &&
    Object.keys(back).length > 0 &&
    (from === to || now.project === to) &&
    (!reworded || now.content === text) &&
    added.every((tag) => now.tags.includes(tag)) &&
    !removed.some((tag) => now.tags.includes(tag)) &&
    keys.every((key) => same(now.metadata[key], after.metadata[key]));
  return {
    ...(reworded ? fromChange(textOf(before)!, text!) : { text }),
    reason: preview(reasons.join(', '), REASON_CHARS) || undefined,
    ...offer(stands, { tool: 'memory_update', args: { memory_id: refTo(now), ...back } }),
  };
}

/** Both texts around their differences, which a preview of their start may not reach. */
function fromChange(before: string, after: string): Pick<Details, 'text' | 'before'> {
  let same = 0;
  while (same < before.length && before[same] === after[same]) same += 1;
  const lead = Math.max(0, same - LEAD_CHARS);
  const start = lead === 0 ? 0 : lead + before.slice(lead, same).search(/\s|$/);
  let tail = 0;
  const most = Math.min(before.length, after.length) - same;
  while (tail < most && before.at(-1 - tail) === after.at(-1 - tail)) tail += 1;
  // Cut at one length, the two would seem to differ at their ends too.
  const spare = before
    .slice(before.length - Math.max(0, tail - LEAD_CHARS))
    .replace(/^\S*/, '').length;
  const cut = (text: string): string =>
    preview(
      `${start > 0 ? GAP : ''}${text.slice(start, text.length - spare)}${spare > 0 ? ` ${GAP}` : ''}`,
      TEXT_CHARS,
    );
  return { before: cut(before), text: cut(after) };
}

function describe(key: string, value: unknown): string {
  if (key === 'images') return 'changed its images';
  const name = key.replaceAll('_', ' ');
  if (value === undefined) return `removed its ${name}`;
  return `${name}: ${typeof value === 'string' ? value : JSON.stringify(value)}`;
}
