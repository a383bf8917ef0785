import { LIMITS } from '../../shared/limits';
import {
  allOf,
  CURRENT,
  ofType,
  visibleTo,
  withAnyTag,
  type Where,
} from '../../store/queries/conditions';
import { KINDS, typedKind } from '../../model/kinds';
import { BY_NUMBER } from '../../store/queries/orders';
import { caseless } from '../../text/comparable';
import type { Call } from '../call';
import { pageWhole, type Paging } from '../results/paging';

const TAGGED = Object.values(KINDS).filter(({ tag }) => tag);

function currentIn(call: Call, project = call.project): Where {
  return allOf(visibleTo(project), CURRENT);
}

/** In alphabetical order, with the number of memories that have each. */
export function tagsInUse(call: Call, project?: string): [tag: string, count: number][] {
  return call.store.tallies
    .by('tag', currentIn(call, project), 'alphabetical')
    .map(({ name, count }) => [name, count]);
}

/** `x/*` and `x.*` allow x and all below it. */
function allows(pattern: string, tag: string): boolean {
  if (!/[./]\*$/.test(pattern)) return pattern === tag;
  return tag === pattern.slice(0, -2) || tag.startsWith(pattern.slice(0, -1));
}

/** The tags in use, and the memories that have one which is not allowed. */
export function checkTags(
  call: Call,
  allowed: string[],
  project?: string,
): { existing: string[]; invalid: { id: number; invalid_tags: string[] }[] } {
  const existing = tagsInUse(call, project).map(([tag]) => tag);
  const typed = [...TAGGED.map(({ tag }) => tag), 'documents'];
  const isValid = (tag: string): boolean =>
    allowed.length === 0 ||
    typed.includes(tag.split('/').at(-1)!) ||
    allowed.some((pattern) => allows(caseless(pattern), caseless(tag)));
  const bad = withAnyTag(existing.filter((tag) => !isValid(tag)));
  const invalid = call.store.present.bulk
    .outlines(allOf(currentIn(call, project), bad))
    .map(({ number, tags }) => ({
      id: number,
      invalid_tags: tags.filter((tag) => !isValid(tag)),
    }))
    .filter(({ invalid_tags }) => invalid_tags.length > 0);
  return { existing, invalid };
}

interface Backfilled extends Paging {
  processed: number;
  changed: number;
  changes: { id: number; old_tags: string[]; new_tags: string[] }[];
  dry_run: boolean;
}

export function addTypeTags(
  call: Call,
  dry_run: boolean,
  offset: number,
  project?: string,
): Backfilled {
  const { present } = call.store;
  const scope = currentIn(call, project);
  const typed = ofType(...TAGGED.map(({ type }) => type!));
  const changes = present.select(allOf(scope, typed), { order: BY_NUMBER }).flatMap((memory) => {
    const tag = KINDS[typedKind(memory.metadata)].tag!;
    const stays = memory.tags.includes(tag) || memory.tags.length >= LIMITS.tagsPerMemory;
    return stays ? [] : [{ memory, new_tags: [...memory.tags, tag] }];
  });
  const result = pageWhole(call, changes, dry_run ? offset : 0, (shown) => ({
    processed: present.count(scope),
    changed: changes.length,
    changes: shown.map(({ memory, new_tags }) => ({
      id: memory.number,
      old_tags: memory.tags,
      new_tags,
    })),
    dry_run,
  }));
  if (dry_run || changes.length === 0) return result;
  return call.write((tx) => {
    for (const { memory, new_tags } of changes) tx.setTags(memory.uid, new_tags);
    const more = result.more && 'All were changed; only the first are shown.';
    return { ...result, next_offset: undefined, more };
  });
}
