import { z } from 'zod';
import { search } from '../../search/search';
import { allOf, where } from '../../store/state/filters';
import { isCurrent } from '../../store/state/tables';
import * as inputs from '../inputs';
import { operation } from '../operation';
import { openItems } from '../review';
import { inScope, IS_OPEN, KIND_SQL, scope, toCard, type Card } from '../../features/views/cards';

export interface Listed {
  cards: Card[];
  more: boolean;
  warning?: string;
}

const MAX_TAGS = 200;

const URGENCY = `CASE coalesce(m.metadata ->> 'priority', m.metadata ->> 'severity')
  WHEN 'critical' THEN 0 WHEN 'high' THEN 1 WHEN 'major' THEN 1 WHEN 'medium' THEN 2 ELSE 3 END`;

const SHELVES = {
  current: { sql: isCurrent('m'), order: '' },
  open: { sql: `${isCurrent('m')} AND ${IS_OPEN}`, order: `${URGENCY},` },
  closed: { sql: `${isCurrent('m')} AND NOT (${IS_OPEN})`, order: 'm.updated_at DESC,' },
  trash: { sql: 'm.trashed_at IS NOT NULL', order: 'm.trashed_at DESC,' },
};

export const appList = operation({
  name: 'app_list',
  description: 'The app’s lists: the newest memories, or with a query the best hits.',
  effect: 'reads',
  audience: 'people',
  input: {
    query: inputs.query.optional(),
    ...scope,
    shelf: z.enum(['current', 'open', 'closed', 'trash']).default('current'),
    limit: z.int().min(1).default(50),
  },
  run({ query, shelf, limit, ...args }, { store }): Listed | Promise<Listed> {
    const filter = allOf(inScope(args), where(SHELVES[shelf].sql));
    if (query !== undefined) {
      const request = { query, filter, mode: 'hybrid', follow: 'active', limit } as const;
      return search(store, request, ({ hits, snapshot, warnings }) => ({
        cards: hits.map(({ memory }) => toCard(snapshot, memory)),
        more: hits.length === limit,
        warning: warnings.join(' ') || undefined,
      }));
    }
    // A search finds a document's fragments, but in a list they would bury everything else.
    const whole = args.kinds.length > 0 ? where('1') : where(`${KIND_SQL} <> 'fragment'`);
    const memories = store.present.select(
      allOf(filter, whole),
      `ORDER BY ${SHELVES[shelf].order} m.created_at DESC, m.number DESC LIMIT ${limit + 1}`,
    );
    return {
      cards: memories.slice(0, limit).map((memory) => toCard(store.present, memory)),
      more: memories.length > limit,
    };
  },
});

export interface Overview {
  memories: number;
  /** Open TODOs and issues. */
  work: number;
  documents: number;
  trash: number;
  review: number;
  /** Facts that wait for the judge. */
  unjudged: number;
  projects: { name: string; count: number }[];
  agents: string[];
  /** The commonest. */
  tags: { name: string; count: number }[];
}

export const appOverview = operation({
  name: 'app_overview',
  description: 'The counts beside the app’s views, and the projects and tags to filter by.',
  effect: 'reads',
  audience: 'people',
  input: {},
  run(_, { store: { db, present } }): Overview {
    const counts = db.get<Pick<Overview, 'memories' | 'work' | 'documents' | 'trash'>>(
      `SELECT count(*) FILTER (WHERE shown) AS memories,
         count(*) FILTER (WHERE shown AND kind IN ('todo', 'issue') AND ${IS_OPEN}) AS work,
         count(*) FILTER (WHERE shown AND kind = 'document') AS documents,
         count(*) FILTER (WHERE trashed_at IS NOT NULL) AS trash
       FROM (SELECT metadata, trashed_at, ${isCurrent('m')} AS shown, ${KIND_SQL} AS kind FROM memories m) m
       WHERE kind <> 'fragment'`,
    )!;
    const countBy = (key: string, join: string, limit: number): Overview['tags'] =>
      db.all(
        `SELECT ${key} AS name, count(*) AS count FROM memories m ${join}
         WHERE ${isCurrent('m')} AND ${KIND_SQL} <> 'fragment'
         GROUP BY name ORDER BY count DESC, name LIMIT ${limit}`,
      );
    return {
      ...counts,
      review: openItems(present, '*').length,
      unjudged: present.count(where(`m.unjudged IS NOT NULL AND ${isCurrent('m')}`)),
      agents: db.column('SELECT DISTINCT agent FROM memories WHERE agent IS NOT NULL ORDER BY 1'),
      projects: countBy('m.project', '', -1),
      tags: countBy('tag.value', ', json_each(m.tags) tag', MAX_TAGS),
    };
  },
});
