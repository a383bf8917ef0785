import { isLineage } from '../model/lineage';
import { z } from 'zod';
import { checkSupersedes } from '../features/review/settle';
import { assertNotDocumentPart, isDocumentPart } from '../model/documents';
import { invalid } from '../shared/errors';
import { EDGE_TYPES, REVERSE_EDGES } from '../model/edges';
import type { Memory } from '../model/memory';
import * as inputs from './inputs';
import type { Call } from '../features/call';
import { operation } from './operation';
import { page } from '../features/results/paging';
import { relatedTo } from '../features/results/records';

const ends = { from_id: inputs.id, to_id: inputs.id, project: inputs.anyProject };

function requireEnds(args: { from_id: number; to_id: number }, { store }: Call): [Memory, Memory] {
  const from = store.present.require(args.from_id, 'from_id', 'invalid_input');
  const to = store.present.require(args.to_id, 'to_id', 'invalid_input');
  if (from.uid === to.uid) throw invalid('to_id', 'must be another memory than from_id.');
  // These links are what holds a document and its versions together.
  if (isDocumentPart(from) && isDocumentPart(to)) {
    const { forward, backward } = store.present.relation(from.uid, to.uid);
    const sameDocument = from.metadata.document_key === to.metadata.document_key;
    if (
      sameDocument &&
      [forward, backward].some((type) => type === 'extends' || type === 'supersedes')
    )
      assertNotDocumentPart(from, 'relink');
  }
  return [from, to];
}

export const link = operation({
  name: 'memory_link',
  description:
    'Link two memories, read as "from_id VERB to_id". supersedes hides to_id from normal reads. Any other link replaces the last one between the two, and leaves that.',
  effect: 'writes',
  audience: 'core',
  input: {
    ...ends,
    edge_type: z.enum(EDGE_TYPES).default('references'),
    bidirectional: z.boolean().default(true),
  },
  run({ edge_type, bidirectional, ...args }, call) {
    const [from, to] = requireEnds(args, call);
    if (edge_type === 'supersedes') checkSupersedes(call.store.present, from, to, 'to_id');
    const edges: [Memory, Memory, string][] = [[from, to, edge_type]];
    // It is the older memory's half that hides it.
    if (bidirectional || edge_type === 'supersedes')
      edges.push([to, from, REVERSE_EDGES[edge_type]]);
    return call.write((tx) => ({
      status: 'linked',
      links: edges.map(([source, target, type]) => {
        tx.setLink(source.uid, target.uid, type);
        // Whoever names the relation has answered the question.
        tx.setDoubt(source.uid, target.uid, null);
        return { from: source.number, to: target.number, edge_type: type };
      }),
    }));
  },
});

export const unlink = operation({
  name: 'memory_unlink',
  description:
    'Remove the link between two memories. Where there is none, remove the supersedes between them, so that the older version is current again.',
  effect: 'destroys',
  audience: 'all',
  input: { ...ends, bidirectional: z.boolean().default(true) },
  run({ bidirectional, ...args }, call) {
    const [from, to] = requireEnds(args, call);
    const directions: [Memory, Memory][] = [[from, to]];
    if (bidirectional) directions.push([to, from]);
    const { present } = call.store;
    const { forward, backward, beside } = present.relation(from.uid, to.uid);
    if (!beside && [forward, backward].some(isLineage)) {
      return call.write((tx) => {
        tx.setRelation(from.uid, to.uid, { forward: null, backward: null, doubt: null });
        return unlinked([
          [from, to],
          [to, from],
        ]);
      });
    }
    const linked = directions.filter((_, half) => (beside ?? [forward, backward])[half]);
    return call.write((tx) => {
      for (const [source, target] of linked) {
        tx.setLink(source.uid, target.uid, null);
        tx.setDoubt(source.uid, target.uid, null);
      }
      return unlinked(linked);
    });
  },
});

function unlinked(halves: [Memory, Memory][]): {
  status: string;
  removed: { from: number; to: number }[];
} {
  const removed = halves.map(([source, target]) => ({ from: source.number, to: target.number }));
  return { status: 'unlinked', removed };
}

export const related = operation({
  name: 'memory_related',
  description: 'A memory’s links (score 1), then its nearest neighbours in meaning.',
  effect: 'reads',
  audience: 'core',
  input: {
    memory_id: inputs.id,
    refresh: z.boolean().default(false).describe('Has no effect: neighbours are always fresh.'),
    offset: inputs.offset,
    project: inputs.anyProject,
  },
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
