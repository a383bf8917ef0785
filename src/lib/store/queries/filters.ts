/** A caller's filter arguments as a condition. */
import { invalid } from '../../shared/errors';
import { parseTime } from '../../shared/time';
import { hierarchyPath } from '../../model/metadata';
import { where } from '../db/sql';
import { allOf, not, withAnyTag, writtenSince, type Where } from './conditions';

export interface Filters {
  metadata_filters?: Record<string, unknown>;
  date_from?: string;
  date_to?: string;
  tags_any?: string[];
  tags_all?: string[];
  tags_none?: string[];
}

/** The Python Memora's skill asks for `memora/todos`, which was once the tag of every TODO. */
function tagged(tags: string[]): Where {
  const bare = tags.map((tag) => tag.replace(/^memora\/(?=(?:todo|issue|section|document)s$)/, ''));
  return withAnyTag([...new Set([...tags, ...bare])]);
}

export function matching(filters: Filters, now: number): Where {
  const parts: Where[] = [];
  const { tags_any, tags_all, tags_none, date_from, date_to } = filters;
  if (tags_any?.length) parts.push(tagged(tags_any));
  if (tags_none?.length) parts.push(not(tagged(tags_none)));
  for (const tag of new Set(tags_all)) parts.push(tagged([tag]));

  const from = date_from ? parseTime('date_from', date_from, now).start : undefined;
  const to = date_to ? parseTime('date_to', date_to, now).end : undefined;
  if (from !== undefined && to !== undefined && from > to) {
    throw invalid('date_from', 'is after date_to. Swap them.');
  }
  if (from !== undefined) parts.push(writtenSince(from));
  if (to !== undefined) parts.push(where('m.created_at <= ?', to));

  for (const [key, value] of Object.entries(filters.metadata_filters ?? {})) {
    parts.push(
      key === 'hierarchy' || key === 'hierarchy_path' ? under(key, value) : equal(key, value),
    );
  }
  return allOf(...parts);
}

/** Keys are compared as values and never put into a JSON path, so they may hold any character. */
function equal(key: string, value: unknown): Where {
  const entry = 'SELECT 1 FROM json_each(m.metadata) e WHERE e.key = ?';
  if (value === null) return where(`NOT EXISTS (${entry} AND e.type <> 'null')`, key);
  const sameValue = `e.value = ? ->> '$' AND (e.type = 'text') = (json_type(?) = 'text')`;
  const json = JSON.stringify(value);
  return where(`EXISTS (${entry} AND ${sameValue})`, key, json, json);
}

function under(key: string, value: unknown): Where {
  const path = `json_each(m.metadata, '$.hierarchy.path')`;
  if (typeof value === 'string')
    return where(`EXISTS (SELECT 1 FROM ${path} WHERE value = ?)`, value);
  const prefix = hierarchyPath(value);
  if (!prefix) {
    throw invalid(
      `metadata_filters.${key}`,
      'must be a segment or a list of segments.',
      'invalid_filters',
    );
  }
  return allOf(
    ...prefix.map((segment, index) =>
      where(`EXISTS (SELECT 1 FROM ${path} WHERE key = ? AND value = ?)`, index, segment),
    ),
  );
}
