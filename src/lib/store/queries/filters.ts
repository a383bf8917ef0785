/** A caller's filter arguments as a condition. */
import type { NoteKind } from '../../model/kinds';
import { invalid } from '../../shared/errors';
import { parseTime } from '../../shared/time';
import { tagKeys } from '../../text/comparable';
import { where } from '../db/sql';
import { allOf, not, ofMainKind, withAnyTag, writtenSince, type Where } from './conditions';
import { withMetadata } from './metadata-filters';

export interface Filters {
  kind?: NoteKind;
  metadata_filters?: Record<string, unknown>;
  date_from?: string;
  date_to?: string;
  tags_any?: string[];
  tags_all?: string[];
  tags_none?: string[];
}

/** The Python Memora's skill asks for `memora/todos`, which was once the tag of every TODO. */
function tagged(tags: string[]): Where {
  const keys = tags.flatMap(tagKeys);
  const bare = keys.map((tag) => tag.replace(/^memora\/(?=(?:todo|issue|section|document)s$)/, ''));
  return withAnyTag([...new Set([...keys, ...bare])]);
}

export function matching(filters: Filters, now: number): Where {
  const parts: Where[] = [];
  const { tags_any, tags_all, tags_none, date_from, date_to } = filters;
  if (filters.kind) parts.push(ofMainKind(filters.kind));
  if (tags_any?.length) parts.push(tagged(tags_any));
  if (tags_none?.length) parts.push(not(tagged(tags_none)));
  for (const tag of new Set(tags_all?.flatMap(tagKeys))) parts.push(tagged([tag]));

  const from = date_from ? parseTime('date_from', date_from, now).start : undefined;
  const to = date_to ? parseTime('date_to', date_to, now).end : undefined;
  if (from !== undefined && to !== undefined && from > to) {
    throw invalid('date_from', 'is after date_to. Swap them.');
  }
  if (from !== undefined) parts.push(writtenSince(from));
  if (to !== undefined) parts.push(where('m.created_at <= ?', to));

  return allOf(...parts, filters.metadata_filters && withMetadata(filters.metadata_filters));
}
