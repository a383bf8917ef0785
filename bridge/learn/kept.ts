/** The file in which suggestions wait. It is no part of the log, and only the hub writes it. */
import { join } from 'node:path';
import type { Request } from '../../src/lib/shared/calls';
import { isRecord } from '../../src/lib/shared/json';
import type { Waiting } from '../../src/lib/shared/suggestions';
import { readState } from '../files';

export interface Kept {
  /** In the order in which they came. */
  waiting: Waiting[];
  /** The ids of those that were absorbed, dismissed or left to expire, by scope. */
  past: Record<string, string[]>;
}

export const fileIn = (home: string): string => join(home, 'suggestions.json');

/** The same in all clones and worktrees, and after a project is renamed. */
export const scopeOf = (place: Request['project']): string =>
  typeof place === 'string' ? `name ${place}` : `id ${place.id}`;

const isWaiting = (one: unknown): one is Waiting =>
  isRecord(one) && typeof one.text === 'string' && Boolean(one.place && one.source && one.keptAt);

export function readKept(home: string): Kept {
  const { waiting, past } = readState<Kept>(fileIn(home));
  return {
    waiting: Array.isArray(waiting) ? waiting.filter(isWaiting) : [],
    past: isRecord(past) ? past : {},
  };
}

export function waitingIn({ waiting }: Kept, place: Request['project']): Waiting[] {
  return waiting.filter((one) => scopeOf(one.place) === scopeOf(place));
}

/** The ids of all that has been suggested there. */
export function seenIn(kept: Kept, place: Request['project']): string[] {
  return [...(kept.past[scopeOf(place)] ?? []), ...waitingIn(kept, place).map(({ id }) => id)];
}
