/** The orders in which memories can be read. */
import { URGENCY, type WorkType } from '../../model/items';
import { HALF_LIFE_DAYS } from '../../model/memory';
import { GLOBAL_PROJECT } from '../../model/projects';
import { DAY_MS } from '../../shared/time';
import { PATH, type Order } from '../db/sql';

export type { Order };

export const BY_NUMBER: Order = { terms: 'm.number' };
export const OLDEST_FIRST: Order = { terms: 'm.created_at, m.number' };
export const IN_LOG_ORDER: Order = { terms: 'm.hlc, m.number' };
export const NEWEST_FIRST: Order = { terms: 'm.created_at DESC, m.number DESC' };
export const BY_SECTION: Order = { terms: `${PATH}, m.number` };
/** For the fragments of one document. */
export const AS_IN_DOCUMENT: Order = { terms: `m.metadata ->> 'ordinal'` };

const thenNewest = (term: string): Order => ({ terms: `${term}, ${NEWEST_FIRST.terms}` });

export const LAST_UPDATED = thenNewest('m.updated_at DESC');
export const LAST_TRASHED = thenNewest('m.trashed_at DESC');
/** For what does not age, such as rules. */
export const PINNED_FIRST = thenNewest(
  `m.pinned DESC, m.metadata ->> 'rule_file' IS NOT NULL, m.importance DESC, m.kind = 'rule' DESC`,
);
export const GLOBAL_LAST = thenNewest(`m.project = '${GLOBAL_PROJECT}'`);
export const LAST_REPLACED: Order = {
  terms: `(SELECT max(n.created_at) FROM lineage l JOIN memories n ON n.uid = l.target
    WHERE l.source = m.uid AND l.type = 'superseded_by') DESC`,
};

/** For TODOs and issues in one list. */
export const MOST_URGENT = thenNewest(
  `CASE coalesce(m.metadata ->> 'priority', m.metadata ->> 'severity')
   WHEN 'critical' THEN 0 WHEN 'high' THEN 1 WHEN 'major' THEN 1 WHEN 'medium' THEN 2 ELSE 3 END`,
);

export function byUrgency(type: WorkType): Order {
  const { key, levels, usual } = URGENCY[type];
  const places = levels.map((level, place) => `WHEN '${level}' THEN ${place}`).join(' ');
  return thenNewest(
    `CASE coalesce(m.metadata ->> '${key}', '${usual}') ${places} ELSE ${levels.length} END`,
  );
}

/** The highest `importanceScore` first. */
export function byImportance(now: number): Order {
  return thenNewest(
    `m.importance * pow(0.5, max(0, (${now} - m.created_at) / ${DAY_MS}) / ${HALF_LIFE_DAYS}.0) DESC`,
  );
}
