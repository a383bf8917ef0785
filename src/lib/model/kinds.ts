/** The kinds of memory, and the rules of each. `kind-of.ts` tells which one a memory is. */
import { DOCUMENT_FRAGMENT, DOCUMENT_ROOT } from './documents';
import type { Metadata } from './payloads';

/** These have no type of their own. `metadata.kind`, their tags or their wording tell them apart. */
export const NOTES = ['fact', 'decision', 'rule', 'rejection', 'status'] as const;
export type NoteKind = (typeof NOTES)[number];

export const isNoteKind = (value: unknown): value is NoteKind => NOTES.includes(value as NoteKind);

export type Kind = NoteKind | 'todo' | 'issue' | 'section' | 'document' | 'fragment';

/** The app shows all notes alike. */
export const APP_KINDS = ['note', 'todo', 'issue', 'document', 'fragment'] as const;
export type AppKind = (typeof APP_KINDS)[number];

/** Searches, and the lists of tools, show every kind. */
export type Place =
  /** The app's lists and counts, and a choice of the most important. */
  | 'overviews'
  | 'graph'
  /** What a prompt or a chat message brings up. */
  | 'recall'
  /** The hits of a digest or a context. */
  | 'digests'
  /** The lists of TODOs and issues. */
  | 'work'
  /** Chains of versions, and what was replaced. */
  | 'history'
  /** What absorb, duplicates and clusters compare. */
  | 'comparisons';

export interface Rules {
  /** Its `metadata.type`, and the tag that the tool which writes it adds. */
  type?: string;
  tag?: string;
  /** What it may retire on the judge's word alone. */
  retires: readonly Kind[];
  /** What a caller may replace it with. */
  replacedBy: readonly Kind[];
  /** A query tells kinds by their type, so all notes are shown in the same places. */
  shownIn: readonly Place[];
  app: AppKind;
}

const NOTE = {
  // That something failed stays true when the code moves on.
  retires: ['fact', 'decision', 'rule', 'status'],
  replacedBy: [...NOTES, 'todo', 'issue', 'section'],
  shownIn: ['overviews', 'graph', 'recall', 'digests', 'history', 'comparisons'],
  app: 'note',
} as const;

const WORK = ['overviews', 'graph', 'recall', 'work', 'history', 'comparisons'] as const;

export const KINDS: Record<Kind, Rules> = {
  fact: NOTE,
  decision: NOTE,
  rule: NOTE,
  rejection: NOTE,
  // How far the work has got says nothing of what holds.
  status: { ...NOTE, retires: ['status'] },
  // Open work must not vanish behind a note about it.
  todo: {
    type: 'todo',
    tag: 'todos',
    retires: ['todo'],
    replacedBy: ['todo'],
    shownIn: WORK,
    app: 'todo',
  },
  issue: {
    type: 'issue',
    tag: 'issues',
    retires: ['issue'],
    replacedBy: ['issue'],
    shownIn: WORK,
    app: 'issue',
  },
  // A heading of the hierarchy only gives structure.
  section: {
    type: 'section',
    tag: 'sections',
    retires: [],
    replacedBy: ['section'],
    shownIn: ['overviews', 'history'],
    app: 'note',
  },
  // A document is only replaced as a whole, by storing it again.
  document: {
    type: DOCUMENT_ROOT,
    retires: [],
    replacedBy: [],
    shownIn: ['overviews', 'graph', 'recall', 'digests'],
    app: 'document',
  },
  // In an overview, a document's many fragments would bury everything else.
  fragment: {
    type: DOCUMENT_FRAGMENT,
    retires: [],
    replacedBy: [],
    shownIn: ['graph', 'recall', 'digests'],
    app: 'fragment',
  },
};

/** The kinds that a `metadata.type` names, by that type. */
export const TYPED = new Map(
  (Object.keys(KINDS) as Kind[]).flatMap((kind) => {
    const { type } = KINDS[kind];
    return type === undefined ? [] : [[type, kind] as const];
  }),
);

/** The kind as far as the type tells it: any note is a `fact`. */
export function typedKind({ type }: Metadata): Kind {
  return TYPED.get(type as string) ?? 'fact';
}

export function isShownIn(place: Place, { metadata }: { metadata: Metadata }): boolean {
  return KINDS[typedKind(metadata)].shownIn.includes(place);
}
