import type { WorkType } from '../../model/items';
import type { Call } from '../call';
import { counselOf } from '../counsel/counsel';
import { cautionOf, sourceOf } from '../counsel/sources';
import { analyse, type Analysis } from '../counsel/writing';
import { head } from '../../shared/preview';
import {
  allOf,
  CURRENT,
  LIVE,
  openWork,
  untouchedSince,
  visibleTo,
  writtenSince,
} from '../../store/queries/conditions';
import { byUrgency, NEWEST_FIRST } from '../../store/queries/orders';
import type { Grouping } from '../../store/queries/tallies';
import { DAY_MS, formatTime, parseTime } from '../../shared/time';
import { pointerTo, warningOf, type Pointer, type Warned } from '../results/records';

export interface OpenWork {
  count: number;
  stale_count: number;
  items: (Pointer & { created_at: string; priority: unknown; severity: unknown; stale: boolean })[];
  more?: string;
}

interface Insights extends Warned {
  period: string;
  date_from: string;
  activity_summary: { total_created: number } & Record<
    'by_type' | 'by_tag',
    Record<string, number>
  >;
  open_items: { todos: OpenWork; issues: OpenWork; stale_days_threshold: number };
  open_reviews: number;
  consolidation_candidates: {
    count: number;
    pairs: { memory_a_id: number; memory_b_id: number; similarity_score: number }[];
    more?: string;
  };
  llm_analysis: Analysis | null;
}

const STALE_DAYS = 14;
const CONSOLIDATION_SIMILARITY = 0.85;
/** Of each list. */
const SHOWN = 20;

export async function insightsOf(
  call: Call,
  period: string,
  analysed: boolean,
  project = call.project,
): Promise<Insights> {
  const { store } = call;
  const { present, tallies } = store;
  const from = parseTime('period', period, store.now()).start;
  const warnings = await store.pairs.catchUp(call.checkCancelled);

  const recent = allOf(visibleTo(project), LIVE, writtenSince(from));
  const counsel = counselOf(call);
  const quotes = (
    analysed && (await counsel.adviser())
      ? present.select(allOf(recent, CURRENT), { order: NEWEST_FIRST, limit: SHOWN })
      : []
  ).map((memory) => sourceOf(memory, cautionOf(present, memory)));
  const analysis = quotes.length > 0 ? await analyse(counsel, quotes) : undefined;
  if (counsel.problem) warnings.push(`There is no llm_analysis, as ${counsel.problem}`);

  const countBy = (grouping: Grouping): Record<string, number> =>
    Object.fromEntries(
      tallies
        .by(grouping, recent)
        .slice(0, SHOWN)
        .map(({ name, count }) => [head(name, 100), count]),
    );
  const staleBefore = store.now() - STALE_DAYS * DAY_MS;
  const workOf = (type: WorkType): OpenWork => {
    const open = allOf(visibleTo(project), openWork(type));
    const count = present.count(open);
    return {
      count,
      stale_count: present.count(allOf(open, untouchedSince(staleBefore))),
      items: present.select(open, { order: byUrgency(type), limit: SHOWN }).map((memory) => ({
        ...pointerTo(memory, 80),
        created_at: formatTime(memory.createdAt),
        priority: memory.metadata.priority ?? null,
        severity: memory.metadata.severity ?? null,
        stale: (memory.updatedAt ?? memory.createdAt) < staleBefore,
      })),
      ...(count > SHOWN && {
        more: `memory_list_compact with metadata_filters {type:"${type}",status:{ne:"closed"}} has them all.`,
      }),
    };
  };
  const pairs = store.pairs.find({
    filter: visibleTo(project),
    min: CONSOLIDATION_SIMILARITY,
    unsettled: true,
  });

  return {
    period,
    date_from: formatTime(from),
    activity_summary: {
      total_created: present.count(recent),
      by_type: countBy('type'),
      by_tag: countBy('tag'),
    },
    open_items: {
      todos: workOf('todo'),
      issues: workOf('issue'),
      stale_days_threshold: STALE_DAYS,
    },
    open_reviews: present.openReviews(project).length,
    consolidation_candidates: {
      count: pairs.length,
      pairs: pairs.slice(0, SHOWN).map(({ older, newer, similarity }) => ({
        memory_a_id: present.byUid(older)!.number,
        memory_b_id: present.byUid(newer)!.number,
        similarity_score: similarity,
      })),
      ...(pairs.length > SHOWN && { more: 'memory_find_duplicates has them all.' }),
    },
    llm_analysis: analysis ?? null,
    ...warningOf(warnings),
  };
}
