import { z } from 'zod';
import * as inputs from './inputs';
import { clustersOf } from '../features/organise/clusters';
import { hierarchyOf } from '../features/organise/hierarchy';
import { addTypeTags, checkTags, tagsInUse } from '../features/organise/tags';
import { treeOf, type Branch } from '../features/organise/tree';
import { pageWhole } from '../features/results/paging';
import { operation } from './operation';

const listing = { offset: inputs.offset, project: inputs.readProject };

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

export const tags = operation({
  name: 'memory_tags',
  description: 'The tags in use, with their counts. Any tag is allowed.',
  effect: 'reads',
  audience: 'all',
  input: listing,
  run: ({ offset, project }, call) =>
    pageWhole(call, tagsInUse(call, project), offset, (shown) => ({
      in_use: Object.fromEntries(shown),
    })),
});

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
    const { existing, invalid } = checkTags(call, allowed, project);
    // The two lists are paged as one.
    const both = [...(include_memories ? invalid : []), ...existing];
    return pageWhole(call, both, offset, (shown) => ({
      allowed,
      existing: shown.filter((item) => typeof item === 'string'),
      invalid_count: invalid.length,
      ...(include_memories && { invalid: shown.filter((item) => typeof item !== 'string') }),
    }));
  },
});

export const backfillTags = operation({
  name: 'memory_backfill_tags',
  description:
    'Give TODOs, issues and sections the tag of their type where they lack it, as imported ones may.',
  effect: 'writes',
  audience: 'all',
  input: { dry_run: z.boolean().default(true), ...listing },
  idle: ({ dry_run }) => ({ offset: !dry_run && 'only a dry run is paged' }),
  run: ({ dry_run, offset, project }, call) => addTypeTags(call, dry_run, offset, project),
});

export const hierarchy = operation({
  name: 'memory_hierarchy',
  description:
    'Current memories as a tree of their sections. Those without one are shown only with include_root.',
  effect: 'reads',
  audience: 'all',
  input: {
    query: inputs.words,
    ...inputs.filters,
    include_root: z.boolean().default(false),
    compact: z.boolean().default(true),
    offset: inputs.offset,
  },
  run: (args, call) => hierarchyOf(call, inputs.filterOf(args, call), args),
});

export const clusters = operation({
  name: 'memory_clusters',
  description:
    'Groups of current memories that are linked or near in meaning, the largest first. louvain finds topics within a well-connected store.',
  effect: 'reads',
  audience: 'all',
  input: {
    min_cluster_size: z.int().min(1).default(2),
    min_score: inputs.fraction.default(0.3),
    algorithm: z.enum(['connected_components', 'louvain']).default('connected_components'),
    offset: inputs.offset,
    project: inputs.readProject,
  },
  run: (args, call) => clustersOf(call, args),
});
