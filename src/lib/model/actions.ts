import { LABELS } from './ports';

/** The classes of an absorb, and then all else that a write can be. */
export const ACTIONS = [
  ...LABELS,
  'settled',
  'merged',
  'undone',
  'created',
  'edited',
  'deleted',
  'restored',
  'linked',
  'unlinked',
  'purged',
] as const;
export type Action = (typeof ACTIONS)[number];
