import { z } from 'zod';
import * as inputs from './inputs';
import { linkMemories, unlinkMemories } from '../features/memories/links';
import { page } from '../features/results/paging';
import { relatedTo } from '../features/results/related';
import { EDGE_TYPES } from '../model/edges';
import { byId } from './idle';
import { operation } from './operation';

const ends = { from_id: inputs.id, to_id: inputs.id, project: inputs.anyProject };

export const link = operation({
  name: 'memory_link',
  description:
    'Link two memories, read as "from_id VERB to_id". supersedes hides to_id from normal reads. Any other link replaces their last link, never a supersedes.',
  effect: 'writes',
  audience: 'core',
  input: {
    ...ends,
    edge_type: z.enum(EDGE_TYPES).default('references'),
    bidirectional: z.boolean().default(true),
  },
  idle: (args, call) => ({
    ...byId(args, call),
    bidirectional: args.edge_type === 'supersedes' && 'a chain is seen from both ends',
  }),
  run: (args, call) => linkMemories(call, args, args.edge_type),
});

export const unlink = operation({
  name: 'memory_unlink',
  description:
    'Remove the link between two memories. Where there is none, remove the supersedes between them, so that the older version is current again.',
  effect: 'destroys',
  audience: 'all',
  input: { ...ends, bidirectional: z.boolean().default(true) },
  idle: byId,
  run: (args, call) => unlinkMemories(call, args),
});

export const related = operation({
  name: 'memory_related',
  description: 'A memory’s links (score 1), then its nearest neighbours in meaning.',
  effect: 'reads',
  audience: 'core',
  input: {
    memory_id: inputs.id,
    offset: inputs.offset,
    project: inputs.anyProject,
  },
  idle: byId,
  run({ memory_id, offset }, call) {
    const memory = call.store.present.require(memory_id);
    const { items, paging } = page(
      call,
      relatedTo(call.store, memory).slice(offset),
      offset,
      (ref) => ref,
    );
    return { id: memory.number, related: items, ...paging };
  },
});
