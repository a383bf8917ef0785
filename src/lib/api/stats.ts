import { unjudgedUids } from '../features/absorb/late';
import { embedderSuggestion } from '../search/multilingual';
import { allOf, visibleTo, where } from '../store/state/filters';
import { isCurrent, isLive } from '../store/state/tables';
import type { Store } from '../store/store';
import { formatTime } from '../shared/time';
import * as inputs from './inputs';
import { operation } from './operation';
import { estimateTokens } from '../features/results/paging';
import { openItems } from './review';

/** An agent gets the commonest of each kind of count, up to this size. */
const TOKENS_PER_COUNT = 1_200;

/** Whether the models are usable, and how many memories wait for them. For the whole store. */
export function readiness(store: Store): { ready: boolean; pending: number } {
  const { models, embeddings } = store;
  const needed = models
    .status()
    .filter(({ id, role }) => role === 'judge' || id === models.chosenEmbedder);
  return {
    ready: needed.length > 0 && needed.every(({ state }) => state === 'ready'),
    pending: new Set([...embeddings.missing(models.chosenEmbedder), ...unjudgedUids(store)]).size,
  };
}

export const stats = operation({
  name: 'memory_stats',
  description:
    'Counts of memories, tags and open review items. For the whole store: whether the models are ready, and what is pending (to embed or judge).',
  effect: 'reads',
  audience: 'core',
  input: { project: inputs.readProject },
  run(args, call) {
    const { store } = call;
    const { db, present } = store;
    const project = args.project ?? call.project;
    const { sql, values } = allOf(visibleTo(project), where(isLive('m')));
    const count = (condition: string): number =>
      present.count(allOf(visibleTo(project), where(condition)));
    let cut = false;
    const countBy = (key: string, join = ''): Record<string, number> => {
      const all = db.json<[string, number][]>(
        `SELECT json_group_array(json_array(name, n)) FROM (SELECT ${key} AS name, count(*) AS n FROM memories m ${join}
         WHERE ${sql} AND name IS NOT NULL GROUP BY name ORDER BY n DESC)`,
        ...values,
      );
      let tokens = 0;
      const kept = all.filter(
        (entry) => !call.paged || (tokens += estimateTokens(entry)) <= TOKENS_PER_COUNT,
      );
      cut ||= kept.length < all.length;
      return Object.fromEntries(kept);
    };
    const range = db.get<{ oldest: number | null; newest: number }>(
      `SELECT min(created_at) AS oldest, max(created_at) AS newest FROM memories m WHERE ${sql}`,
      ...values,
    )!;

    return {
      total_memories: count(isLive('m')),
      current_memories: count(isCurrent('m')),
      trashed_memories: count('m.trashed_at IS NOT NULL AND m.part_of IS NULL'),
      open_reviews: openItems(present, project).length,
      ...readiness(store),
      project,
      project_counts: countBy('m.project'),
      unique_tags: db.value<number>(
        `SELECT count(DISTINCT value) FROM memories m, json_each(m.tags) WHERE ${sql}`,
        ...values,
      )!,
      tag_counts: countBy('tag.value', ', json_each(m.tags) tag'),
      section_counts: countBy(`CAST(m.metadata ->> 'section' AS TEXT)`),
      subsection_counts: countBy(`CAST(m.metadata ->> 'subsection' AS TEXT)`),
      monthly_counts: countBy(`strftime('%Y-%m', m.created_at / 1000, 'unixepoch')`),
      most_connected: db.all<{ memory_id: number; connections: number }>(
        `SELECT m.number AS memory_id, count(*) AS connections FROM edges l JOIN memories m ON m.uid = l.source
         WHERE ${sql} GROUP BY m.uid ORDER BY connections DESC, memory_id LIMIT 10`,
        ...values,
      ),
      ...(range.oldest !== null && {
        date_range: { oldest: formatTime(range.oldest), newest: formatTime(range.newest) },
      }),
      database: 'memora',
      database_source: 'opfs',
      import_pending: 0,
      models: store.models.status(),
      suggestion: embedderSuggestion(store),
      more: cut ? 'Only the commonest counts are shown. `memora call stats` gives all.' : undefined,
    };
  },
});
