import type { Moment } from './event';

/** From the start of the process. A start may have to wait for the engine, and a plan or an edit for a model. */
export const DEADLINE_MS = { start: 10_000, edit: 5_000, other: 2_000 };

export function deadlineOf(moment: Moment): number {
  if (['start', 'subagent', 'plan'].includes(moment.type)) return DEADLINE_MS.start;
  return moment.type === 'file' && moment.added ? DEADLINE_MS.edit : DEADLINE_MS.other;
}
