import { z } from 'zod';
import { counselOf } from '../features/counsel/counsel';
import { cautionOf, sourceOf } from '../features/counsel/sources';
import { analyse } from '../features/counsel/writing';
import { allOf, visibleTo, where } from '../store/state/filters';
import { byUrgency, isOpen } from '../model/items';
import { isCurrent, isLive } from '../store/state/tables';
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
    const { db, present } = store;
    const project = args.project ?? call.project;
    const from = parseTime('period', period, store.now()).start;
    const warnings = await store.pairs.catchUp(call.checkCancelled);

    const recent = allOf(visibleTo(project), where(`${isLive('m')} AND m.created_at >= ?`, from));
    const counsel = counselOf(call);
    const quotes = (
      args.include_llm_analysis && (await counsel.adviser())
        ? present.select(
            allOf(recent, where(isCurrent('m'))),
            `ORDER BY m.created_at DESC LIMIT ${SHOWN}`,
          )
        : []
    ).map((memory) => sourceOf(memory, cautionOf(present, memory)));
    const analysis = quotes.length > 0 ? await analyse(counsel, quotes) : undefined;
    if (counsel.problem) warnings.push(`There is no llm_analysis, as ${counsel.problem}`);

    const countBy = (key: string, join = ''): Record<string, number> =>
      db.json(
        `SELECT json_group_object(name, n) FROM (SELECT substr(${key}, 1, 100) AS name, count(*) AS n
         FROM memories m ${join} WHERE ${recent.sql} GROUP BY name ORDER BY n DESC, name LIMIT ${SHOWN})`,
        ...recent.values,
      );
    const staleBefore = store.now() - STALE_DAYS * DAY_MS;
    const openWork = (type: 'todo' | 'issue'): OpenWork => {
      const open = allOf(visibleTo(project), where(isCurrent('m')), isOpen(type));
      const count = present.count(open);
      return {
        count,
        stale_count: present.count(
          allOf(open, where('coalesce(m.updated_at, m.created_at) < ?', staleBefore)),
        ),
        items: present.select(open, `${byUrgency(type)} LIMIT ${SHOWN}`).map((memory) => ({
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
        by_type: countBy(`coalesce(m.metadata ->> 'type', 'knowledge')`),
        by_tag: countBy('tag.value', ', json_each(m.tags) tag'),
      },
      open_items: {
        todos: openWork('todo'),
        issues: openWork('issue'),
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
