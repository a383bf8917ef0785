import { unjudgedUids } from '../absorb/late';
import {
  allOf,
  CURRENT,
  LIVE,
  STANDS_ALONE,
  TRASHED,
  visibleTo,
} from '../../store/queries/conditions';
import type { Tally } from '../../store/rows';
import type { Store } from '../../store/store';
import { formatTime } from '../../shared/time';
import type { Call } from '../call';
import { estimateTokens } from '../results/paging';

type Counts = Record<
  'total_memories' | 'current_memories' | 'trashed_memories' | 'open_reviews' | 'unique_tags',
  number
> &
  Record<
    `${'project' | 'tag' | 'section' | 'subsection' | 'monthly'}_counts`,
    Record<string, number>
  >;

interface Stats extends Counts, ReturnType<typeof readiness> {
  project: string;
  most_connected: { memory_id: number; connections: number }[];
  date_range?: { oldest: string; newest: string };
  more?: string;
}

/** An agent gets the commonest of each kind of count, up to this size. */
const TOKENS_PER_COUNT = 1_200;

const LONG_BACKLOG = 200;

/** Whether the models are usable, and how many memories wait for them. For the whole store. */
export function readiness(store: Store): { ready: boolean; pending: number } {
  const { models } = store;
  const needed = models
    .status()
    .filter(({ id, role }) => role === 'judge' || id === models.chosenEmbedder);
  return {
    ready: needed.length > 0 && needed.every(({ state }) => state === 'ready'),
    pending: waiting(store),
  };
}

function waiting(store: Store): number {
  const { models, embeddings } = store;
  return new Set([...embeddings.missing(models.chosenEmbedder), ...unjudgedUids(store)]).size;
}

/** A tab asks after every step of embedding, so a long backlog is given in texts, which need no reading. */
export function roughlyPending(store: Store): number {
  const backlog = store.embeddings.backlog(store.models.chosenEmbedder);
  return backlog > LONG_BACKLOG ? backlog : waiting(store);
}

export function statsOf(call: Call, project = call.project): Stats {
  const { store } = call;
  const { present, tallies } = store;
  const live = allOf(visibleTo(project), LIVE);
  const tags = tallies.by('tag', live);
  let cut = false;
  const fitted = (tally: Tally): Record<string, number> => {
    const all = tally.map(({ name, count }) => [name, count] as const);
    let tokens = 0;
    const kept = all.filter(
      (entry) => !call.paged || (tokens += estimateTokens(entry)) <= TOKENS_PER_COUNT,
    );
    cut ||= kept.length < all.length;
    return Object.fromEntries(kept);
  };
  const range = tallies.span(live);
  const counts = {
    total_memories: LIVE,
    current_memories: CURRENT,
    trashed_memories: allOf(TRASHED, STANDS_ALONE),
  };

  return {
    ...tallies.counts(counts, visibleTo(project)),
    open_reviews: present.openReviews(project).length,
    ...readiness(store),
    project,
    project_counts: fitted(tallies.by('project', live)),
    unique_tags: tags.length,
    tag_counts: fitted(tags),
    section_counts: fitted(tallies.by('section', live)),
    subsection_counts: fitted(tallies.by('subsection', live)),
    monthly_counts: fitted(tallies.by('month', live)),
    most_connected: tallies
      .mostLinked(live, 10)
      .map(({ number, links }) => ({ memory_id: number, connections: links })),
    ...(range && {
      date_range: { oldest: formatTime(range.oldest), newest: formatTime(range.newest) },
    }),
    more: cut ? 'Only the commonest counts are shown. `memora call stats` gives all.' : undefined,
  };
}
