/** Memories as the app shows them, and the filters that its views share. */
import { isDocumentPart } from '../../model/documents';
import { isNoteKind, KINDS, typedKind, type AppKind, type NoteKind } from '../../model/kinds';
import { allOf, inProject, ofKind, type Where } from '../../store/queries/conditions';
import { bodyOf } from '../documents/fragments';
import { matching } from '../../store/queries/filters';
import { isClosed, URGENCY, workType } from '../../model/items';
import type { Memory } from '../../model/memory';
import type { Snapshot } from '../../store/state/snapshot';
import { preview } from '../../shared/preview';
import { flagsOf, mentionsOf, type Flags } from '../results/records';
import { liveText } from '../../model/lineage';

export interface Card extends Flags {
  id: number;
  uid: string;
  kind: AppKind;
  /** What kind of note it is. */
  note?: NoteKind;
  text: string;
  tags: string[];
  project: string;
  createdAt: number;
  agent: string | null;
  /** The present number of the memory that each `#42` in the text meant, by its digits. */
  mentions: Record<string, number>;
  /** For a TODO or an issue. `rank` is its priority or severity. */
  work?: { closed: boolean; rank: string; reason: string };
  /** The key of the document that it is, or is a part of. */
  document?: string;
}

/** A document has a view of its own for its text. */
function textOf({ metadata }: Memory, kind: AppKind, content: string): string {
  if (kind === 'document') return String(metadata.document_title ?? metadata.document_key);
  return kind === 'fragment' ? bodyOf(content) : content;
}

export function toCard(
  snapshot: Snapshot,
  memory: Memory,
  chars = 400,
  text = liveText(memory),
): Card {
  const { metadata } = memory;
  const kind = KINDS[typedKind(metadata)].app;
  const work = workType(metadata);
  return {
    id: memory.number,
    uid: memory.uid,
    kind,
    ...(isNoteKind(memory.kind) && { note: memory.kind }),
    text: preview(textOf(memory, kind, text), chars),
    tags: memory.tags,
    project: memory.project,
    createdAt: memory.createdAt,
    agent: memory.agent,
    mentions: mentionsOf(snapshot, memory),
    ...flagsOf(snapshot, memory),
    ...(work && {
      work: {
        closed: isClosed(metadata),
        rank: String(metadata[URGENCY[work].key] ?? ''),
        reason: String(metadata.closed_reason ?? ''),
      },
    }),
    ...(isDocumentPart(memory) && {
      document: String(metadata.document_key),
    }),
  };
}

export interface Scope {
  project?: string;
  tags: string[];
  kinds: AppKind[];
}

export function inScope({ project, tags, kinds }: Scope): Where {
  return allOf(
    project && inProject(project),
    matching({ tags_all: tags }, 0),
    kinds.length > 0 && ofKind(kinds),
  );
}
