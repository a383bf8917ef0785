import { MemoraError } from '../../src/lib/shared/errors';

/** What the hooks do. Each can be turned off. */
export const FEATURES = [
  'briefing',
  'prompt',
  'plan',
  'file',
  'failure',
  'reminder',
  'capture',
] as const;

export type Feature = (typeof FEATURES)[number];

/** Every moment at which a memory is brought because it bears on the work. */
const RECALL: Feature[] = ['prompt', 'plan', 'file', 'failure'];

/** Reads a list such as `briefing,recall`. `source` names it in the error. */
export function parseFeatures(list: string | undefined, source: string): Feature[] {
  const text = list?.trim().toLowerCase();
  if (!text || text === 'all') return [...FEATURES];
  if (['none', 'off', '0', 'false'].includes(text)) return [];
  const names = text
    .split(/[\s,]+/)
    .filter(Boolean)
    .flatMap((name) => (name === 'recall' ? RECALL : name));
  if (names.every((name) => FEATURES.includes(name as Feature)))
    return FEATURES.filter((name) => names.includes(name));
  throw new MemoraError(
    'invalid_setting',
    `${source} must be all, none, or some of briefing,recall,reminder,capture, but is "${list}". The parts of recall are ${RECALL.join(',')}.`,
  );
}

/** The shortest list that `parseFeatures` reads as these. */
export function listOf(features: Feature[]): string {
  if (features.length === FEATURES.length) return 'all';
  return features.join(',').replace(RECALL.join(','), 'recall') || 'none';
}
