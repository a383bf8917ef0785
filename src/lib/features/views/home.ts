/** A project's home: what its agents believe, and what waits for a person. */
import { kindsOf } from '../../model/kind-of';
import { liveText } from '../../model/lineage';
import { isCurrentMemory, type Memory } from '../../model/memory';
import { GLOBAL_PROJECT } from '../../model/projects';
import { rejectionsOf } from '../../model/rejection';
import { sourceOf } from '../../model/rule-lines';
import { MemoraError } from '../../shared/errors';
import { groupBy } from '../../shared/group';
import { preview } from '../../shared/preview';
import { allOf, CURRENT, either, inProject, not, PINNED } from '../../store/queries/conditions';
import { shownIn, visibleTo, withKind, withNumbers } from '../../store/queries/conditions';
import { CLOSED, type Where } from '../../store/queries/conditions';
import { byImportance, PINNED_FIRST, type Order } from '../../store/queries/orders';
import type { Store } from '../../store/store';
import type { Call } from '../call';
import { passagesOf } from '../recall/excerpts';
import { listOpen, type ReviewItem } from '../review/queue';
import { isMuted, recentWarnings, type GivenWarning } from '../warnings/record';
import { toCard, type Card } from './cards';

export const HOME_LISTS = ['reviews', 'drifted', 'warned', 'rules', 'rejections'] as const;
export type HomeList = (typeof HOME_LISTS)[number];

/** The start of a list. */
export interface Part<Item> {
  items: Item[];
  total: number;
}

export interface Rule extends Card {
  /** `file:line`, for a line of a rule file. */
  source?: string;
}

export interface Rejected extends Card {
  /** `why` is empty if the note gives no reason, or gives it within `tried`. */
  attempts: { tried: string; why: string }[];
}

/** One note, with all the warnings that it gave. */
export interface Warning extends Card, Pick<GivenWarning, 'unhelpful'> {
  moments: GivenWarning['moment'][];
  times: number;
  lastAt: number;
  muted: boolean;
}

export interface Home {
  /** What it is called today. */
  name: string;
  /** Every name that leads to it. What the hub keeps may go by an earlier one. */
  names: string[];
  memories: number;
  work: number;
  reviews: Part<ReviewItem>;
  drifted: Part<Card>;
  warned: Part<Warning>;
  /** All that are pinned, and then the others. */
  rules: Part<Rule>;
  rejections: Part<Rejected>;
}

interface HomeRequest {
  project: string;
  /** The notes in which a check has found drift. */
  drifted: number[];
  most: Partial<Record<HomeList, number>>;
}

const FIRST_ITEMS = 5;
const CHARS = 1_200;

export function homeOf(call: Call, { project, drifted, most }: HomeRequest): Home {
  const { present, tallies, projects } = call.store;
  if (project !== GLOBAL_PROJECT && !projects.isTaken(project))
    throw new MemoraError('not_found', `There is no project called ${project}.`);
  const limitOf = (list: HomeList): number => most[list] ?? FIRST_ITEMS;
  const part = <Item>(
    condition: Where,
    order: Order,
    limit: number,
    show: (memory: Memory) => Item,
  ): Part<Item> => {
    const memories = present.select(condition, { order, limit });
    const total = memories.length < limit ? memories.length : present.count(condition);
    return { items: memories.map(show), total };
  };

  const own = allOf(inProject(project), CURRENT);
  const seen = allOf(visibleTo(project), CURRENT);
  const important = byImportance(call.store.now());
  const { items, total } = listOpen(call, { project, limit: limitOf('reviews'), offset: 0 });
  const records = projects.current;
  return {
    name: project,
    names: [project, ...records.names.filter((name) => records.nameOf(name) === project)],
    ...tallies.counts(
      { memories: shownIn('overviews'), work: allOf(shownIn('work'), not(CLOSED)) },
      own,
    ),
    reviews: { items, total },
    drifted: part(allOf(withNumbers(drifted), own), important, limitOf('drifted'), (memory) =>
      toCard(present, memory),
    ),
    warned: warnedIn(call, project, limitOf('warned')),
    rules: part(
      allOf(seen, either(PINNED, withKind(['rule']))),
      PINNED_FIRST,
      present.count(allOf(PINNED, seen)) + limitOf('rules'),
      (memory) => toRule(call.store, memory),
    ),
    rejections: part(
      allOf(seen, withKind(['rejection']), not(PINNED)),
      important,
      limitOf('rejections'),
      (memory) => toRejected(call.store, memory),
    ),
  };
}

function toRule({ present }: Store, memory: Memory): Rule {
  const line = sourceOf(memory.metadata);
  const text = kindsOf(memory).includes('rule') ? passagesOf(memory, 'rule') : liveText(memory);
  return {
    ...toCard(present, memory, CHARS, text),
    ...(line && { source: [line.file, line.line].filter(Boolean).join(':') }),
  };
}

function toRejected({ present }: Store, memory: Memory): Rejected {
  return {
    ...toCard(present, memory, CHARS),
    attempts: rejectionsOf(memory).map(({ tried, why }) => ({
      tried: preview(tried, CHARS),
      why: tried.includes(why) ? '' : preview(why, CHARS),
    })),
  };
}

/** The note that warned last is first. One that has been replaced warns no more, and is left out. */
function warnedIn(call: Call, project: string, limit: number): Part<Warning> {
  const { present } = call.store;
  const given = groupBy(recentWarnings(call, project), ({ uid }) => uid);
  const memories = present.byUids([...given.keys()]).filter(isCurrentMemory);
  const items = memories.slice(0, limit).map((memory): Warning => {
    const all = given.get(memory.uid)!;
    return {
      ...toCard(present, memory),
      moments: [...new Set(all.map(({ moment }) => moment))],
      times: all.length,
      lastAt: Date.parse(`${all[0]!.at}Z`.replace(' ', 'T')),
      unhelpful: all[0]!.unhelpful,
      muted: isMuted(memory),
    };
  });
  return { items, total: memories.length };
}
