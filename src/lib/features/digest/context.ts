import type { WorkType } from '../../model/items';
import { about, currentAbout, discardedBy, collapseDuplicates } from './gather';
import { IS_REPLACED, withCollapsed, type CollapsedHit } from './gather';
import { eligible, followChains, type Follow, type Hit } from '../../search/follow';
import { prepareQuery } from '../../search/search';
import {
  allOf,
  CURRENT,
  faded,
  not,
  openWork,
  visibleTo,
  withField,
  withKind,
  type Where,
  shownIn,
} from '../../store/queries/conditions';
import type { Memory } from '../../model/memory';
import {
  byImportance,
  byUrgency,
  GLOBAL_LAST,
  LAST_REPLACED,
  NEWEST_FIRST,
} from '../../store/queries/orders';
import type { Snapshot } from '../../store/state/snapshot';
import { preview } from '../../shared/preview';
import { formatTime } from '../../shared/time';
import {
  conflictsOf,
  noticeOf,
  toRejected,
  withinBudget,
  type Budgeted,
  type Cautions,
} from './budget';
import type { Call } from '../call';
import { fits } from '../results/paging';
import {
  flagsOf,
  importanceScore,
  pointerTo,
  round,
  warningOf,
  type Warned,
} from '../results/records';
import type { Pointer } from '../results/records';
import { liveText } from '../../model/lineage';
import { Matcher } from '../../search/matching';

export interface ContextHit extends Pointer {
  score: number;
  tags: string[];
  created_at: string;
  duplicates?: number[];
  superseded_by?: number[];
}

export interface ContextItem extends Pointer {
  priority?: unknown;
  severity?: unknown;
}

interface ContextRequest {
  query?: string;
  project?: string;
  limit: number;
  budget_chars: number;
  preview_chars: number;
  include_digest: boolean;
  follow: Follow;
  use_llm: boolean;
}

type Summary = { id: number; content: string; created_at: string };
type Lists = Cautions & { hits: ContextHit[]; todos: ContextItem[]; issues: ContextItem[] };
type Context = Lists &
  Budgeted<Lists> &
  Warned & { query: string; notice?: string; digest: Summary | null };

const MAX_ITEMS = 200;
/** Without a query, this many of the latest rejections, and of the latest replacements, come too. */
const RECENT_DISCARDS = 15;
/** The warnings and items are reminders, so they are shorter than the hits. */
const REMINDER_CHARS = 200;

export const IS_SUMMARY = withField('kind', 'digest');

export async function contextOf(call: Call, scope: Where, args: ContextRequest): Promise<Context> {
  const { store } = call;
  const { present } = store;
  const { limit, follow, budget_chars } = args;
  const chars = Math.min(args.preview_chars, Math.floor(budget_chars / 8));
  const brief = Math.min(chars, REMINDER_CHARS);
  const filter = args.include_digest ? allOf(scope, not(IS_SUMMARY)) : scope;
  const query = args.query ? await prepareQuery(store, args.query) : undefined;
  const matcher = query && new Matcher(store, query);

  let hits: CollapsedHit[];
  if (follow === 'active' || follow === 'latest') {
    hits = await collapseDuplicates(
      store,
      query
        ? currentAbout(store, query, filter, limit)
        : mostImportant(call, allOf(filter, CURRENT), limit),
      async () => (args.use_llm ? store.models.judge() : null),
    );
  } else {
    const live = allOf(filter, shownIn('digests'), eligible(follow));
    const found = query ? about(store, query, live, limit) : mostImportant(call, live, limit);
    hits = followChains(present, found, follow, limit);
  }
  const memories = withCollapsed(present, hits);
  const discarded = discardedBy(store, [
    ...memories,
    ...(query ? [] : recentDiscards(present, filter)),
  ]);

  const openItems = (type: WorkType): ContextItem[] => {
    const open = allOf(scope, openWork(type));
    const items = [
      ...(query ? about(store, query, open, limit).map(({ memory }) => memory) : []),
      ...present.select(open, { order: byUrgency(type), limit: MAX_ITEMS }),
    ];
    return [...new Map(items.map((item) => [item.uid, item])).values()].map((item) => ({
      ...pointerTo(item, brief),
      priority: item.metadata.priority,
      severity: item.metadata.severity,
    }));
  };

  const lists: Lists = {
    hits: hits.map(({ memory, score, duplicates }): ContextHit => ({
      ...pointerTo(memory, chars),
      ...(matcher && { preview: matcher.excerpt(memory, chars) }),
      score: round(score),
      tags: memory.tags,
      created_at: formatTime(memory.createdAt),
      duplicates,
      superseded_by: flagsOf(present, memory).superseded_by,
    })),
    rejected: discarded.map((memory) => toRejected(present, memory, brief)),
    contradictions: conflictsOf(present, memories, brief),
    todos: openItems('todo'),
    issues: openItems('issue'),
  };
  const shares = { hits: 3, rejected: 3, contradictions: 1, todos: 1, issues: 1 };
  const summary = args.include_digest ? summaryOf(call, args.project, budget_chars / 2) : null;
  return withinBudget(call, budget_chars, lists, shares, (kept) => ({
    query: preview(args.query ?? '', chars),
    ...noticeOf(kept),
    rejected: kept.rejected,
    contradictions: kept.contradictions,
    digest: summary,
    hits: kept.hits,
    todos: kept.todos,
    issues: kept.issues,
    ...warningOf(query?.warnings ?? []),
  }));
}

export function mostImportant({ store }: Call, filter: Where, limit: number): Hit[] {
  return store.present
    .select(allOf(filter, shownIn('digests'), shownIn('overviews'), not(faded(store.now()))), {
      order: byImportance(store.now()),
      limit,
    })
    .map((memory) => ({ memory, score: importanceScore(memory, store.now()) }));
}

export function recentDiscards(present: Snapshot, filter: Where): Memory[] {
  const stated = allOf(filter, CURRENT, withKind(['rejection']));
  return [
    ...present.select(stated, { order: NEWEST_FIRST, limit: RECENT_DISCARDS }),
    ...present.select(allOf(filter, IS_REPLACED), { order: LAST_REPLACED, limit: RECENT_DISCARDS }),
  ];
}

/** The newest summary that an agent has written for the project, in half of the room. */
export function summaryOf(call: Call, project: string | undefined, room: number): Summary | null {
  const [memory] = call.store.present.select(
    allOf(visibleTo(project ?? call.project), CURRENT, IS_SUMMARY),
    { order: GLOBAL_LAST, limit: 1 },
  );
  if (!memory) return null;
  const whole = liveText(memory);
  let content = whole;
  for (let chars = Math.min(room, content.length); ; chars *= 0.9) {
    if (JSON.stringify(content).length <= room && fits(call, [content, content])) break;
    content = preview(whole, Math.floor(chars));
  }
  return { id: memory.number, content, created_at: formatTime(memory.createdAt) };
}
