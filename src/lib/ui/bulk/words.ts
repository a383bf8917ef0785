import type { BulkAction, BulkResult } from '../../features/bulk/act';
import type { Undone } from '../../features/bulk/undo';
import { count } from '../../shared/format';

export const memories = (n: number): string => count(n, 'memory', 'memories');
const were = (n: number): string => count(n, 'was', 'were');

const SHOWN_IDS = 5;

function phrases(action: BulkAction, some: string): [done: string, unfit?: string] {
  const untagged = 'a document takes its tags from its import';
  switch (action.kind) {
    case 'tag':
      return [`Tagged ${some} with ${action.tags.join(', ')}`, untagged];
    case 'untag':
      return [`Took ${action.tags.join(', ')} off ${some}`, untagged];
    case 'move':
      return [`Moved ${some} to ${action.to}`];
    case 'pin':
      return [`Pinned ${some}`, 'only notes can be pinned'];
    case 'unpin':
      return [`Unpinned ${some}`, 'only notes can be pinned'];
    case 'delete':
      return [`Moved ${some} to the trash`, 'a fragment only goes with its document'];
    case 'restore':
      return [`Restored ${some}`, 'a fragment only comes back with its document'];
    case 'status':
      return [
        `${action.status === 'open' ? 'Reopened' : 'Closed'} ${some}`,
        'only TODOs and issues have a status',
      ];
  }
}

export function describeResult(action: BulkAction, result: BulkResult): string {
  const { changed, along, unfit, gone } = result;
  const [done, whyUnfit] = phrases(action, memories(changed));
  const versions = along > 0 ? `, along with ${count(along, 'other version')}` : '';
  return [
    changed > 0 ? `${done}${versions}.` : 'Nothing was changed.',
    unfit > 0 && `${were(unfit)} left out: ${whyUnfit}.`,
    gone > 0 && `${were(gone)} deleted or replaced meanwhile, and left alone.`,
  ]
    .filter(Boolean)
    .join(' ');
}

export function describeUndone({ undone, left, leftIds }: Undone): string {
  if (left === 0)
    return undone > 0 ? `Undone for ${memories(undone)}.` : 'Nothing is left to undo.';
  const ids = leftIds.slice(0, SHOWN_IDS).map((id) => `#${id}`);
  const names =
    ids.join(', ') + (left > ids.length ? ` and ${count(left - ids.length, 'other')}` : '');
  const lead = undone > 0 ? `Undone for ${memories(undone)}.` : 'Nothing was undone.';
  return `${lead} Left as ${left === 1 ? 'it is' : 'they are'}, because of a later change: ${names}.`;
}
