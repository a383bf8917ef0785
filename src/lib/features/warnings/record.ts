/** The warnings that were given lately, and what a person thought of them. */
import { previewOf } from '../../model/lineage';
import type { Memory } from '../../model/memory';
import type { Warned } from '../../shared/batch';
import { formatTime } from '../../shared/time';
import { allOf, LIVE, visibleTo, withUids } from '../../store/queries/conditions';
import type { Call } from '../call';

const KEY = 'unhelpful_warnings';
const MUTED_FROM = 3;
const KEPT = { ms: 30 * 24 * 3_600_000, warnings: 200 };
const PREVIEW_CHARS = 240;

export function unhelpfulCount({ metadata }: Memory): number {
  const count = metadata[KEY];
  return typeof count === 'number' ? Math.max(0, count) : 0;
}

export const isMuted = (memory: Memory): boolean => unhelpfulCount(memory) >= MUTED_FROM;

export function record(call: Call, moment: Warned['moment'], memories: Memory[]): void {
  const uids = memories.map(({ uid }) => uid);
  if (uids.length > 0) call.writeAside((tx) => tx.recordWarning({ moment, uids }));
}

export interface GivenWarning {
  moment: Warned['moment'];
  at: string;
  id: number;
  uid: string;
  project: string;
  preview: string;
  /** How often a person has found this memory's warnings unhelpful. */
  unhelpful: number;
}

/** The newest first. */
export function recentWarnings({ store }: Call, project: string): GivenWarning[] {
  const given = store.warnings.since(store.now() - KEPT.ms);
  const about = withUids([...new Set(given.flatMap(({ uids }) => uids))]);
  const memories = store.present.select(allOf(about, visibleTo(project), LIVE));
  const byUid = new Map(memories.map((memory) => [memory.uid, memory]));
  return given
    .flatMap(({ moment, at, uids }) =>
      uids
        .flatMap((uid) => byUid.get(uid) ?? [])
        .map((memory) => ({
          moment,
          at: formatTime(at),
          id: memory.number,
          uid: memory.uid,
          project: memory.project,
          preview: previewOf(memory, PREVIEW_CHARS),
          unhelpful: unhelpfulCount(memory),
        })),
    )
    .slice(0, KEPT.warnings);
}

/** The count is kept with the memory, so that it holds on every device. */
export function rate(
  call: Call,
  number: number,
  helpful: boolean,
  keep: number,
): { id: number; unhelpful: number; muted: boolean } {
  return call.write((tx) => {
    const memory = call.store.present.require(number);
    const marks = unhelpfulCount(memory);
    const unhelpful = helpful ? Math.min(keep, marks) : marks + 1;
    tx.setMetadata(memory.uid, { ...memory.metadata, [KEY]: unhelpful || null });
    return { id: memory.number, unhelpful, muted: unhelpful >= MUTED_FROM };
  });
}
