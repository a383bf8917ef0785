/** TODOs, issues and sections: memories whose `metadata.type` gives them rules of their own. */
import { invalid } from '../shared/errors';
import { KINDS, typedKind } from './kinds';
import type { Draft, Metadata } from './payloads';
import type { Memory } from './memory';

export const STATUSES = ['open', 'closed'] as const;
export const CLOSED_REASONS = ['complete', 'not_planned'] as const;
export const PRIORITIES = ['high', 'medium', 'low'] as const;
export const SEVERITIES = ['critical', 'major', 'minor'] as const;

export type WorkType = 'todo' | 'issue';
export type ItemType = WorkType | 'section';

/** What orders the items of a type, most urgent first. */
export const URGENCY = {
  todo: { key: 'priority', levels: PRIORITIES, usual: 'medium' },
  issue: { key: 'severity', levels: SEVERITIES, usual: 'minor' },
} as const;

/** Older stores, and metadata that was written by hand, have other words for closed. Any other is open. */
export const CLOSED_STATUSES = ['closed', 'done', 'resolved', 'completed', 'wontfix'];

export function isClosed({ status }: Metadata): boolean {
  return CLOSED_STATUSES.includes(status as string);
}

export function workType(metadata: Metadata): WorkType | undefined {
  const kind = typedKind(metadata);
  return KINDS[kind].shownIn.includes('work') ? (kind as WorkType) : undefined;
}

export function isWork(metadata: Metadata): boolean {
  return workType(metadata) !== undefined;
}

/**
 * Checks the keys that a caller gave for a TODO or an issue, and gives the metadata to store.
 * Keys that it left alone are not checked, so an imported item stays editable.
 */
export function checkItem(metadata: Metadata, given: Metadata, path = ''): Metadata {
  const type = workType(metadata);
  if (!type) return metadata;
  const { key: urgency, levels } = URGENCY[type];
  const allowed = { status: STATUSES, closed_reason: CLOSED_REASONS, [urgency]: levels };
  for (const [key, values] of Object.entries<readonly unknown[]>(allowed)) {
    if (given[key] == null || values.includes(given[key])) continue;
    throw invalid(path + key, `must be one of ${values.join(', ')}.`, `invalid_${key}`).plainly(
      `Choose one of these: ${values.join(', ').replaceAll('_', ' ')}.`,
    );
  }
  if (!('status' in given || 'closed_reason' in given)) return metadata;

  if (metadata.status === 'closed') {
    if (metadata.closed_reason != null) return metadata;
    throw invalid(
      `${path}closed_reason`,
      `is required with status "closed": ${CLOSED_REASONS.join(' or ')}.`,
      'missing_closed_reason',
    ).plainly('Say whether it is done or not planned.');
  }
  if (given.closed_reason != null) {
    throw invalid(
      `${path}closed_reason`,
      'goes with status "closed". Give both, or neither.',
      'invalid_closed_reason',
    ).plainly('Only what is closed can be done or not planned.');
  }
  return Object.fromEntries(Object.entries(metadata).filter(([key]) => key !== 'closed_reason'));
}

/** The tags and metadata of a new item. `project` is the one that the caller named, if any. */
export function newItem(
  type: ItemType,
  details: Metadata,
  project?: string,
): Pick<Draft, 'tags' | 'metadata'> {
  const given = Object.fromEntries(Object.entries(details).filter(([, value]) => value));
  const metadata = checkItem({ type, ...given }, given);
  // The bare tag finds the items of every project. The Python Memora's prompts expect the other.
  const tag = KINDS[type].tag!;
  const tags = [tag, ...(project ? [`${project}/${tag}`] : [])];
  return { metadata, tags };
}

/** For what a caller asks for. The parts of a document have an error of their own, which comes first. */
export function assertMayReplace(newer: Metadata, older: Memory, argument: string): void {
  const type = typedKind(older.metadata);
  if (KINDS[type].replacedBy.includes(typedKind(newer))) return;
  const instead = !isWork(older.metadata)
    ? 'Edit it with memory_update.'
    : `To close it, call memory_update {memory_id:${older.number},metadata:{status:"closed",closed_reason:"complete"}}.`;
  throw invalid(
    argument,
    `#${older.number} has the type ${type}, and only another ${type} can replace it. ${instead}`,
  ).plainly(
    `#${older.number} can only be replaced by a memory of its own type. Edit${isWork(older.metadata) ? ' or close' : ''} it instead.`,
  );
}
