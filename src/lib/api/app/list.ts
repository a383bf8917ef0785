import { z } from 'zod';
import { DOCUMENT_ROOT } from '../../model/documents';
import { search } from '../../search/search';
import {
  allOf,
  ANY,
  CLOSED,
  CURRENT,
  NO_FRAGMENT,
  not,
  ofType,
  openWork,
  TRASHED,
  UNJUDGED,
} from '../../store/queries/conditions';
import { LAST_TRASHED, LAST_UPDATED, MOST_URGENT, NEWEST_FIRST } from '../../store/queries/orders';
import * as inputs from '../inputs';
import { operation } from '../operation';
import { openItems } from '../review';
import { inScope, scope, toCard, type Card } from '../../features/views/cards';

export interface Listed {
  cards: Card[];
  more: boolean;
  warning?: string;
}

const MAX_TAGS = 200;

const SHELVES = {
  current: { holds: CURRENT, order: NEWEST_FIRST },
  open: { holds: allOf(CURRENT, not(CLOSED)), order: MOST_URGENT },
  closed: { holds: allOf(CURRENT, CLOSED), order: LAST_UPDATED },
  trash: { holds: TRASHED, order: LAST_TRASHED },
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
    const { holds, order } = SHELVES[shelf];
    const filter = allOf(inScope(args), holds);
    if (query !== undefined) {
      const request = { query, filter, mode: 'hybrid', follow: 'active', limit } as const;
      return search(store, request, ({ hits, snapshot, warnings }) => ({
        cards: hits.map(({ memory }) => toCard(snapshot, memory)),
        more: hits.length === limit,
        warning: warnings.join(' ') || undefined,
      }));
    }
    // A search finds a document's fragments, but in a list they would bury everything else.
    const listed = allOf(filter, args.kinds.length === 0 && NO_FRAGMENT);
    const memories = store.present.select(listed, { order, limit: limit + 1 });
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
  run(_, { store: { present, tallies } }): Overview {
    const counts = {
      memories: CURRENT,
      work: openWork('todo', 'issue'),
      documents: allOf(CURRENT, ofType(DOCUMENT_ROOT)),
      trash: TRASHED,
    };
    const shown = allOf(CURRENT, NO_FRAGMENT);
    return {
      ...tallies.counts(counts, NO_FRAGMENT),
      review: openItems(present, '*').length,
      unjudged: present.count(allOf(UNJUDGED, CURRENT)),
      agents: tallies.by('agent', ANY, 'alphabetical').map(({ name }) => name),
      projects: tallies.by('project', shown),
      tags: tallies.by('tag', shown).slice(0, MAX_TAGS),
    };
  },
});
