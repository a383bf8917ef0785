/** What the app's views read. Agents never see these. */
import { z } from 'zod';
import * as inputs from './inputs';
import { findSecrets } from '../features/upkeep/secrets';
import { inScope, toCard } from '../features/views/cards';
import { detailOf } from '../features/views/detail';
import { documentOf } from '../features/views/document';
import { pastMemory } from '../features/views/graph-past';
import { graphOf } from '../features/views/graph';
import { cardsOf, uidsOf } from '../features/views/list';
import { previewPurge } from '../features/views/purge';
import { toEvent } from '../features/views/timeline';
import { ACTIONS } from '../model/actions';
import { DOCUMENT_ROOT } from '../model/documents';
import { EDGE_TYPES } from '../model/edges';
import { APP_KINDS } from '../model/kinds';
import { MemoraError } from '../shared/errors';
import { changeSync } from '../features/sync/change';
import { SYNC_CHANGE, type Invitation, type Moved } from '../shared/sync';
import {
  allOf,
  ANY,
  CURRENT,
  LIVE,
  ofType,
  SUPERSEDED,
  TRASHED,
  UNJUDGED,
  shownIn,
  CLOSED,
  not,
  withUids,
} from '../store/queries/conditions';
import { operation, readByPeople } from './operation';

const MAX_TAGS = 200;
const MOST_LINKED = 8;

const scope = {
  project: z.string().optional().describe('Only this project, without the global memories.'),
  tags: inputs.tags.default([]).describe('All of these.'),
  kinds: z.array(z.enum(APP_KINDS)).default([]).describe('Any of these.'),
};

const named = z.string().min(1).max(4_096).optional();

const listed = {
  query: inputs.query.optional(),
  weak: z.boolean().default(false).describe('Also the hits that are too weak to count as matches.'),
  ...scope,
  state: z.enum(['current', 'open', 'closed', 'trash']).default('current'),
  note: inputs.kind,
  pinned: z.boolean().default(false),
  anchor: named.describe('A file, a folder or a symbol. "*": any, as for the next two.'),
  branch: named,
  source: named,
  ids: z.array(inputs.id).optional().describe('Only these.'),
  up_to: z.int().optional().describe('Leave out what has arrived since the list had this `top`.'),
};

const appList = operation({
  ...readByPeople,
  name: 'app_list',
  description: 'The app’s lists: the newest memories, or with a query the best hits.',
  input: { ...listed, as_of: inputs.asOf, limit: z.int().min(1).default(50) },
  run: (args, call) => cardsOf(call.store, { ...args, asOf: inputs.timeOf(args, call) }),
});

const appMatches = operation({
  ...readByPeople,
  name: 'app_matches',
  description: 'The uids of all that a list holds, beyond its loaded rows.',
  input: listed,
  run: async (args, { store }) => ({ uids: await uidsOf(store, args) }),
});

const appFacets = operation({
  ...readByPeople,
  name: 'app_facets',
  description: 'The branches, source files and anchors that the lists can be filtered by.',
  input: scope,
  run(args, { store: { tallies } }) {
    const shown = allOf(CURRENT, inScope(args));
    return {
      branch: tallies.by('branch', shown),
      source: tallies.by('source', shown),
      anchor: tallies.byAnchor(shown),
    };
  },
});

const appTagsOf = operation({
  ...readByPeople,
  name: 'app_tags_of',
  description: 'The tags of the memories that are selected in the app.',
  input: { uids: inputs.uids },
  run: ({ uids }, { store }) => ({ tags: store.tallies.by('tag', withUids(uids)) }),
});

const appOverview = operation({
  ...readByPeople,
  name: 'app_overview',
  description: 'The counts beside the app’s views, and the projects and tags to filter by.',
  input: {},
  run(_, { store: { present, tallies } }) {
    const counts = {
      memories: CURRENT,
      work: allOf(CURRENT, shownIn('work'), not(CLOSED)),
      documents: allOf(CURRENT, ofType(DOCUMENT_ROOT)),
      trash: TRASHED,
    };
    const shown = allOf(CURRENT, shownIn('overviews'));
    return {
      ...tallies.counts(counts, shownIn('overviews')),
      review: present.openReviews('*').length,
      unjudged: present.count(allOf(UNJUDGED, CURRENT)),
      agents: tallies.by('agent', ANY, 'alphabetical').map(({ name }) => name),
      projects: tallies.by('project', shown),
      tags: tallies.by('tag', shown).slice(0, MAX_TAGS),
    };
  },
});

const appMemory = operation({
  ...readByPeople,
  name: 'app_memory',
  description: 'All that the app shows of one memory, even one that is superseded or in the trash.',
  input: {
    memory_id: inputs.id,
    versions: z.int().min(1).default(50),
    links: z.int().min(1).default(100),
  },
  run: ({ memory_id, ...most }, { store }) => detailOf(store, memory_id, most),
});

const appDocument = operation({
  ...readByPeople,
  name: 'app_document',
  description: 'One version of a document, named by its root or any fragment.',
  input: { memory_id: inputs.id },
  run: ({ memory_id }, { store }) => documentOf(store, memory_id),
});

const appGraph = operation({
  ...readByPeople,
  name: 'app_graph',
  description:
    'The graph as far as it can be shown: all of a small store, and of a large one the clusters along one open path.',
  input: {
    ...scope,
    as_of: inputs.asOf,
    superseded: z.boolean().default(false),
    without_edges: z.array(z.enum(EDGE_TYPES)).default([]),
    expanded: z.array(inputs.id).default([]).describe('The documents whose fragments to show.'),
    open: z.string().default('').describe('A cluster’s id.'),
    focus: inputs.id.optional().describe('Open the clusters that hold this memory instead.'),
    hits: z.array(inputs.id).default([]),
    horizon: z.int().optional(),
  },
  run: (args, call) => graphOf(call.store, args, inputs.timeOf(args, call)),
});

const appMemoryThen = operation({
  ...readByPeople,
  name: 'app_memory_then',
  description: 'One memory as it was at an earlier time, for the graph.',
  input: { memory_id: inputs.id, as_of: z.string() },
  run(args, call) {
    const time = inputs.timeOf(args, call)!;
    return { time, memory: pastMemory(call.store, args.memory_id, time) };
  },
});

const appTimeline = operation({
  ...readByPeople,
  name: 'app_timeline',
  description: 'The log as people read it: one event for each write, newest first.',
  input: {
    project: z.string().optional(),
    agent: z.string().optional(),
    id: z.int().optional().describe('Only this event.'),
    actions: z.array(z.enum(ACTIONS)).default([]),
    limit: z.int().min(1).default(50),
  },
  run({ limit, ...only }, { store }) {
    const leads = store.history.writes(only, limit + 1);
    return {
      events: leads.slice(0, limit).map((lead) => toEvent(store, lead)),
      more: leads.length > limit,
    };
  },
});

const appOvertaken = operation({
  ...readByPeople,
  name: 'app_overtaken',
  description: 'Whether a memory that a write concerns has changed since, which ends its undo.',
  input: { request: z.string() },
  run({ request }, { store: { history, present } }) {
    const change = history.changedAfter(request);
    return { by: change === undefined ? undefined : { id: present.numberOf(change) } };
  },
});

const appStatistics = operation({
  ...readByPeople,
  name: 'app_statistics',
  description: 'The counts behind the app’s charts.',
  input: {
    first_day: z.int().describe('The caller’s midnight from which to count days, in milliseconds.'),
  },
  run: ({ first_day }, { store: { present, tallies, decisions } }) => ({
    days: tallies.byDay(allOf(LIVE, shownIn('overviews')), first_day),
    superseded: present.count(allOf(SUPERSEDED, shownIn('overviews'))),
    kinds: tallies.by('kind', allOf(CURRENT, shownIn('overviews'))),
    agents: tallies.by('agent', allOf(CURRENT, shownIn('overviews'))),
    absorbs: decisions.labels(),
    connected: tallies
      .mostLinked(allOf(CURRENT, shownIn('comparisons')), MOST_LINKED)
      .map(({ number, links }) => ({
        card: toCard(present, present.byNumber(number)!, 120),
        links,
      })),
  }),
});

const appPurgePreview = operation({
  ...readByPeople,
  name: 'app_purge_preview',
  description: 'What a purge of this memory would erase, and which other versions it would leave.',
  input: { memory_id: inputs.id },
  run: ({ memory_id }, { store }) => previewPurge(store, memory_id),
});

const appSecrets = operation({
  ...readByPeople,
  name: 'app_secrets',
  description: 'The memories that were stored with a secret. `memora doctor` lists them.',
  input: {},
  run: async (_, call) => ({ secrets: await findSecrets(call) }),
});

const appSync = operation({
  name: 'app_sync',
  description:
    'Runs a round of sync, changes its set-up, or invites a device. Only `memora sync` and the app can do this.',
  effect: 'writes',
  audience: 'people',
  input: {
    change: SYNC_CHANGE.optional(),
    invite: z.boolean().default(false),
    repair: z.boolean().default(false),
  },
  idle: ({ invite, change }) => ({
    change: invite && 'invite goes first',
    repair: (invite || change) && 'only a round repairs',
  }),
  async run(args, { store }): Promise<{ moved?: Moved; invitation?: Invitation }> {
    const { sync } = store;
    if (!sync) throw new MemoraError('sync_off', 'This engine has no network to sync over.');
    if (args.invite) return { invitation: await sync.invitation() };
    if (!args.change) return { moved: await sync.now(args.repair) };
    await changeSync(sync, args.change);
    return {};
  },
});

export const APP_OPERATIONS = [
  appList,
  appMatches,
  appFacets,
  appTagsOf,
  appOverview,
  appMemory,
  appDocument,
  appGraph,
  appMemoryThen,
  appTimeline,
  appOvertaken,
  appStatistics,
  appPurgePreview,
  appSecrets,
  appSync,
] as const;
