import type { Action } from '../../model/actions';

/** `towards` leads to a memory that it acted on without linking to it. */
export const ACTION_STYLES: Record<Action, { name: string; tone?: string; towards?: string }> = {
  new: { name: 'New', tone: 'good' },
  update: { name: 'Update', tone: 'accent' },
  contradiction: { name: 'Contradiction', tone: 'bad' },
  duplicate: { name: 'Duplicate', tone: 'warn', towards: 'repeats' },
  related: { name: 'Related', tone: 'good' },
  settled: { name: 'Settled', tone: 'accent' },
  merged: { name: 'Merged', tone: 'accent' },
  undone: { name: 'Undone' },
  created: { name: 'Created' },
  edited: { name: 'Edited' },
  deleted: { name: 'Deleted' },
  restored: { name: 'Restored' },
  linked: { name: 'Linked' },
  unlinked: { name: 'Unlinked', towards: 'from' },
  purged: { name: 'Purged', tone: 'bad' },
};
