import { MemoraError } from '../../src/lib/shared/errors';

/** What the hooks do, and the event of Claude Code on which each does it. */
export const EVENTS = {
  briefing: 'SessionStart',
  recall: 'UserPromptSubmit',
  reminder: 'Stop',
} as const;

export type Feature = keyof typeof EVENTS;

const ALL = Object.keys(EVENTS) as Feature[];

/** Reads a list such as `briefing,recall`. `source` names it in the error. */
export function parseFeatures(list: string | undefined, source: string): Feature[] {
  const text = list?.trim().toLowerCase();
  if (!text || text === 'all') return ALL;
  if (['none', 'off', '0', 'false'].includes(text)) return [];
  const names = text.split(/[\s,]+/).filter(Boolean);
  if (names.every((name) => Object.hasOwn(EVENTS, name)))
    return ALL.filter((name) => names.includes(name));
  throw new MemoraError(
    'invalid_setting',
    `${source} must be all, none, or some of ${ALL.join(',')}, but is "${list}".`,
  );
}
