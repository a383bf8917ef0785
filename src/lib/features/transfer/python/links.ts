/** Rebuilds links and version chains from the Python Memora's edge lists, where either half may be missing. */
import { DOCUMENT_FRAGMENT, DOCUMENT_ROOT } from '../../../model/documents';
import { REVERSE_EDGES } from '../../../model/edges';
import type { IncomingRecord } from '../records';

export interface Ref {
  id: number;
  score: number;
  edge_type: string;
}

/** Below this, `related_to` is only a computed likeness, which is computed anew here. */
const EXPLICIT_SCORE = 0.9999;

const OPPOSITES = new Map<string, string>(
  Object.entries(REVERSE_EDGES).flatMap(([a, b]): [string, string][] => [
    [a, b],
    [b, a],
  ]),
);

type Edge = [from: IncomingRecord, to: IncomingRecord, type: string];

export function linkRecords(
  refs: Map<IncomingRecord, Ref[]>,
  byNumber: Map<number, IncomingRecord>,
): void {
  const edges = [...refs].flatMap(([from, list]) =>
    list.flatMap(({ id, score, edge_type }): Edge[] => {
      const to = byNumber.get(id);
      const explicit = edge_type !== 'related_to' || score >= EXPLICIT_SCORE;
      return to && to.uid !== from.uid && explicit && OPPOSITES.has(edge_type)
        ? [[from, to, edge_type]]
        : [];
    }),
  );
  for (const [from, to, type] of edges) from.links.set(to.uid, type);
  for (const [from, to, type] of edges) {
    if (!to.links.has(from.uid)) to.links.set(from.uid, OPPOSITES.get(type)!);
  }

  // A chain outranks any other edge of its pair. Of two that replace each other, the higher id stands.
  const versions = edges
    .filter(([, , type]) => type.startsWith('supersede'))
    .map(([from, to, type]) =>
      type === 'supersedes' ? ([from, to] as const) : ([to, from] as const),
    )
    .sort(([a], [b]) => (a.number ?? 0) - (b.number ?? 0));
  for (const [newer, older] of versions) supersede(newer, older);
  linkDocuments([...refs.keys()]);
}

function supersede(newer: IncomingRecord, older: IncomingRecord): void {
  newer.links.set(older.uid, 'supersedes');
  older.links.set(newer.uid, 'superseded_by');
}

/** Keys and versions say how documents hang together, even in an export, which has no edges. */
function linkDocuments(records: IncomingRecord[]): void {
  const keyOf = ({ draft }: IncomingRecord): string =>
    JSON.stringify([draft.project, draft.metadata.document_key]);
  const versionOf = ({ draft }: IncomingRecord): number =>
    Number(draft.metadata.document_version) || 1;
  const ofType = (type: string): IncomingRecord[] =>
    records.filter(({ draft }) => draft.metadata.type === type);

  const roots = new Map<string, IncomingRecord[]>();
  for (const root of ofType(DOCUMENT_ROOT).sort((a, b) => versionOf(a) - versionOf(b))) {
    const earlier = roots.get(keyOf(root)) ?? [];
    const previous = earlier.at(-1);
    if (previous && previous.uid !== root.uid) supersede(root, previous);
    roots.set(keyOf(root), [...earlier, root]);
  }
  for (const fragment of ofType(DOCUMENT_FRAGMENT)) {
    // A version that was stored twice has two roots, and each precedes its own fragments.
    const same = roots
      .get(keyOf(fragment))
      ?.filter((root) => versionOf(root) === versionOf(fragment));
    const root = same?.findLast(({ number }) => number! < fragment.number!) ?? same?.at(-1);
    if (!root) continue;
    // A fragment follows the first memory that it extends, and a root holds no link back.
    fragment.links = new Map([[root.uid, ''], ...fragment.links]).set(root.uid, 'extends');
    root.links.delete(fragment.uid);
  }
}
