import type { Store } from '../../store/store';
import { bodyOf } from '../documents/fragments';
import { MemoraError } from '../../shared/errors';
import { fragmentOf, inProject } from '../../store/queries/conditions';
import { preview } from '../../shared/preview';
import { AS_IN_DOCUMENT } from '../../store/queries/orders';
import { toCard, type Card } from './cards';

export interface FragmentEntry {
  id: number;
  kind: string;
  /** The headings above it. */
  path: string[];
  text: string;
}

interface DocumentView {
  card: Card;
  original: string;
  versions: { id: number; version: number }[];
  fragments: FragmentEntry[];
}

const FRAGMENT_CHARS = 200;

export function documentOf({ present, documents }: Store, memory_id: number): DocumentView {
  const uid = documents.rootOf(present.requireAny(memory_id));
  const root = uid && present.byUid(uid);
  if (!root)
    throw new MemoraError('not_found', `memory_id: #${memory_id} is not a document.`).plainly(
      `#${memory_id} is not a document.`,
    );
  const card = toCard(present, root);
  return {
    card,
    original: root.content,
    versions: documents
      .versions(card.document!, inProject(root.project))
      .map(({ number, version }) => ({ id: number, version })),
    fragments: present
      .select(fragmentOf(root.uid), { order: AS_IN_DOCUMENT })
      .map(({ number, content, metadata }): FragmentEntry => ({
        id: number,
        kind: String(metadata.node_kind ?? 'section_chunk'),
        path: [metadata.heading_path ?? metadata.section_heading]
          .flat()
          .filter(Boolean)
          .map(String),
        text: preview(bodyOf(content), FRAGMENT_CHARS),
      })),
  };
}
