/** TODOs, issues and sections: memories whose `metadata.type` gives them rules of their own. */
import { invalid } from '../shared/errors';
import type { Draft, Metadata } from './payloads';
import type { Memory } from './memory';

export const STATUSES = ['open', 'closed'] as const;
export const CLOSED_REASONS = ['complete', 'not_planned'] as const;
export const PRIORITIES = ['high', 'medium', 'low'] as const;
export const SEVERITIES = ['critical', 'major', 'minor'] as const;

export const TYPED_TAGS = { todo: 'todos', issue: 'issues', section: 'sections' } as const;
export type ItemType = keyof typeof TYPED_TAGS;
export type WorkType = 'todo' | 'issue';

/** What orders the items of a type, most urgent first. */
export const URGENCY = {
  todo: { key: 'priority', levels: PRIORITIES, usual: 'medium' },
  issue: { key: 'severity', levels: SEVERITIES, usual: 'minor' },
} as const;

/** Older stores, and metadata that was written by hand, have other words for closed. */
export const CLOSED_STATUSES = ['closed', 'done', 'resolved', 'completed', 'wontfix', 'blocked'];

export function isClosed({ status }: Metadata): boolean {
  return CLOSED_STATUSES.includes(status as string);
}

export function isWork(metadata: Metadata): boolean {
  return itemType(metadata) === 'todo' || itemType(metadata) === 'issue';
}

export function itemType({ type }: Metadata): ItemType | undefined {
  return typeof type === 'string' && Object.hasOwn(TYPED_TAGS, type)
    ? (type as ItemType)
    : undefined;
}

/**
 * Checks the keys that a caller gave for a TODO or an issue, and gives the metadata to store.
 * Keys that it left alone are not checked, so an imported item stays editable.
 */
export function checkItem(metadata: Metadata, given: Metadata, path = ''): Metadata {
  const type = itemType(metadata);
  if (type !== 'todo' && type !== 'issue') return metadata;
  const { key: urgency, levels } = URGENCY[type];
  const allowed = { status: STATUSES, closed_reason: CLOSED_REASONS, [urgency]: levels };
  for (const [key, values] of Object.entries<readonly unknown[]>(allowed)) {
    if (given[key] == null || values.includes(given[key])) continue;
    throw invalid(path + key, `must be one of ${values.join(', ')}.`, `invalid_${key}`);
  }
  if (!('status' in given || 'closed_reason' in given)) return metadata;

  if (metadata.status === 'closed') {
    if (metadata.closed_reason != null) return metadata;
    throw invalid(
      `${path}closed_reason`,
      `is required with status "closed": ${CLOSED_REASONS.join(' or ')}.`,
      'missing_closed_reason',
    );
  }
  if (given.closed_reason != null) {
    throw invalid(
      `${path}closed_reason`,
      'goes with status "closed". Give both, or neither.',
      'invalid_closed_reason',
    );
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
  const tags = [TYPED_TAGS[type], ...(project ? [`${project}/${TYPED_TAGS[type]}`] : [])];
  return { metadata, tags };
}

/** Open work must not vanish behind a note about it: only its own kind replaces an item. */
export function assertMayReplace(newer: Metadata, older: Memory, argument: string): void {
  const type = itemType(older.metadata);
  if (!type || newer.type === type) return;
  const instead =
    type === 'section'
      ? 'Edit it with memory_update.'
      : `To close it, call memory_update {memory_id:${older.number},metadata:{status:"closed",closed_reason:"complete"}}.`;
  throw invalid(
    argument,
    `#${older.number} has the type ${type}, and only another ${type} can replace it. ${instead}`,
  );
}
