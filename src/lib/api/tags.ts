import { z } from 'zod';
import { LIMITS } from '../shared/limits';
import {
  allOf,
  CURRENT,
  ofType,
  visibleTo,
  withAnyTag,
  type Where,
} from '../store/queries/conditions';
import { itemType, TYPED_TAGS } from '../model/items';
import { BY_NUMBER } from '../store/queries/orders';
import * as inputs from './inputs';
import type { Call } from '../features/call';
import { operation } from './operation';
import { pageWhole } from '../features/results/paging';
import { treeOf, type Branch } from '../features/organise/tree';

const listing = { offset: inputs.offset, project: inputs.readProject };

function currentIn(call: Call, project = call.project): Where {
  return allOf(visibleTo(project), CURRENT);
}

/** In alphabetical order, with the number of memories that have each. */
function tagsInUse(call: Call, project?: string): [tag: string, count: number][] {
  return call.store.tallies
    .by('tag', currentIn(call, project), 'alphabetical')
    .map(({ name, count }) => [name, count]);
}

export const tags = operation({
  name: 'memory_tags',
  description: 'The tags in use, with their counts. Any tag is allowed, so the allowlist is empty.',
  effect: 'reads',
  audience: 'all',
  input: listing,
  run: ({ offset, project }, call) =>
    pageWhole(call, tagsInUse(call, project), offset, (shown) => ({
      allowed: [] as string[],
      in_use: Object.fromEntries(shown),
    })),
});

export interface TagNode {
  name: string;
  path: string[];
  tags: string[];
  count: number;
  children?: TagNode[];
}

function toTagNode({ name, path, all, children }: Branch<string>): TagNode {
  return {
    name,
    path,
    tags: all,
    count: all.length,
    ...(children.length > 0 && { children: children.map(toTagNode) }),
  };
}

export const tagHierarchy = operation({
  name: 'memory_tag_hierarchy',
  description: 'The tags in use as a tree, split at dots and slashes.',
  effect: 'reads',
  audience: 'all',
  input: { include_root: z.boolean().default(false), ...listing },
  run({ include_root, offset, project }, call) {
    const all = tagsInUse(call, project).map(([tag]) => tag);
    return pageWhole(call, all, offset, (shown) => {
      const root = toTagNode(treeOf(shown, (tag) => tag.match(/[^./]+/g) ?? [tag]));
      return { count: shown.length, hierarchy: include_root ? root : (root.children ?? []) };
    });
  },
});

/** `x/*` and `x.*` allow x and all below it. */
function allows(pattern: string, tag: string): boolean {
  if (!/[./]\*$/.test(pattern)) return pattern === tag;
  return tag === pattern.slice(0, -2) || tag.startsWith(pattern.slice(0, -1));
}

export const validateTags = operation({
  name: 'memory_validate_tags',
  description:
    'Find the memories with tags outside a list that you give. There is no stored allowlist, so without one every tag is valid.',
  effect: 'reads',
  audience: 'all',
  input: {
    allowed: inputs.tags.default([]).describe('"x/*" and "x.*" allow x and all below it.'),
    include_memories: z.boolean().default(true),
    ...listing,
  },
  run({ allowed, include_memories, offset, project }, call) {
    const existing = tagsInUse(call, project).map(([tag]) => tag);
    const typed: string[] = [...Object.values(TYPED_TAGS), 'documents'];
    const isValid = (tag: string): boolean =>
      allowed.length === 0 ||
      typed.includes(tag.split('/').at(-1)!) ||
      allowed.some((pattern) => allows(pattern, tag));
    const bad = withAnyTag(existing.filter((tag) => !isValid(tag)));
    const invalid = call.store.present.bulk
      .outlines(allOf(currentIn(call, project), bad))
      .map(({ number, tags }) => ({
        id: number,
        invalid_tags: tags.filter((tag) => !isValid(tag)),
      }));
    // The two lists are paged as one.
    return pageWhole(
      call,
      [...(include_memories ? invalid : []), ...existing],
      offset,
      (shown) => ({
        allowed,
        existing: shown.filter((item) => typeof item === 'string'),
        invalid_count: invalid.length,
        ...(include_memories && { invalid: shown.filter((item) => typeof item !== 'string') }),
      }),
    );
  },
});

export const backfillTags = operation({
  name: 'memory_backfill_tags',
  description:
    'Give TODOs, issues and sections the tag of their type where they lack it, as imported ones may.',
  effect: 'writes',
  audience: 'all',
  input: { dry_run: z.boolean().default(true), ...listing },
  run({ dry_run, offset, project }, call) {
    const { present } = call.store;
    const scope = currentIn(call, project);
    const typed = ofType(...Object.keys(TYPED_TAGS));
    const changes = present.select(allOf(scope, typed), { order: BY_NUMBER }).flatMap((memory) => {
      const tag = TYPED_TAGS[itemType(memory.metadata)!];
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
  },
});
