import { isLineage } from '../../model/lineage';
import { assertNotDocumentPart, isDocumentPart } from '../../model/documents';
import { invalid } from '../../shared/errors';
import { REVERSE_EDGES, type EdgeType } from '../../model/edges';
import type { Memory } from '../../model/memory';
import type { Call } from '../call';
import { checkSupersedes } from '../supersedes';

type Ends = { from_id: number; to_id: number; bidirectional: boolean };
type Half = { from: number; to: number };
type Unlinked = { status: string; removed: Half[] };

function requireEnds(args: Ends, { store }: Call): [Memory, Memory] {
  const from = store.present.require(args.from_id, 'from_id', 'invalid_input');
  const to = store.present.require(args.to_id, 'to_id', 'invalid_input');
  if (from.uid === to.uid)
    throw invalid('to_id', 'must be another memory than from_id.').plainly(
      'A memory cannot be linked to itself.',
    );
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

export function linkMemories(
  call: Call,
  args: Ends,
  edge_type: EdgeType,
): { status: string; links: (Half & { edge_type: string })[] } {
  const [from, to] = requireEnds(args, call);
  if (edge_type === 'supersedes') checkSupersedes(call.store.present, from, to, 'to_id');
  const edges: [Memory, Memory, string][] = [[from, to, edge_type]];
  // It is the older memory's half that hides it.
  if (args.bidirectional || edge_type === 'supersedes')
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
}

export function unlinkMemories(call: Call, args: Ends): Unlinked {
  const [from, to] = requireEnds(args, call);
  const directions: [Memory, Memory][] = [[from, to]];
  if (args.bidirectional) directions.push([to, from]);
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
}

function unlinked(halves: [Memory, Memory][]): Unlinked {
  const removed = halves.map(([source, target]) => ({ from: source.number, to: target.number }));
  return { status: 'unlinked', removed };
}
