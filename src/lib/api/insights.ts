import { z } from 'zod';
import { counselOf } from '../features/counsel/counsel';
import { cautionOf, sourceOf } from '../features/counsel/sources';
import { analyse } from '../features/counsel/writing';
import { head } from '../shared/preview';
import {
  allOf,
  CURRENT,
  LIVE,
  openWork,
  untouchedSince,
  visibleTo,
  writtenSince,
} from '../store/queries/conditions';
import { byUrgency, NEWEST_FIRST } from '../store/queries/orders';
import type { Grouping } from '../store/queries/tallies';
import { DAY_MS, formatTime, parseTime } from '../shared/time';
import * as inputs from './inputs';
import { operation } from './operation';
import { pointerTo, warningOf, type Pointer } from '../features/results/records';
import { openItems } from './review';

export interface OpenWork {
  count: number;
  stale_count: number;
  items: (Pointer & { created_at: string; priority: unknown; severity: unknown; stale: boolean })[];
  more?: string;
}

const STALE_DAYS = 14;
const CONSOLIDATION_SIMILARITY = 0.85;
/** Of each list. */
const SHOWN = 20;

export const insights = operation({
  name: 'memory_insights',
  description:
    'What was stored in a period, which TODOs and issues are open or stale, and which memories look like duplicates.',
  effect: 'reads',
  audience: 'all',
  input: {
    period: z.string().default('7d').describe('An age such as 7d, 3m or 1y, or a start date.'),
    include_llm_analysis: z.boolean().default(true).describe('Needs a loaded language model.'),
    project: inputs.readProject,
  },
  async run({ period, ...args }, call) {
    const { store } = call;
    const { present, tallies } = store;
    const project = args.project ?? call.project;
    const from = parseTime('period', period, store.now()).start;
    const warnings = await store.pairs.catchUp(call.checkCancelled);

    const recent = allOf(visibleTo(project), LIVE, writtenSince(from));
    const counsel = counselOf(call);
    const quotes = (
      args.include_llm_analysis && (await counsel.adviser())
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
    const workOf = (type: 'todo' | 'issue'): OpenWork => {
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
          more: `memory_list_compact with metadata_filters {type:"${type}",status:"open"} has them all.`,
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
      open_reviews: openItems(present, project).length,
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
  },
});
