/** What a change can say. Each is about one field, so that concurrent edits merge. */
import type { Anchored, Work } from '../shared/repository';
import type { Mark, Quote, Standing } from './lineage';
import type { Label } from './ports';
import type { Filing, ProjectChange } from './project-records';

export type Metadata = Record<string, unknown>;

/** The uid behind each `#42` of a text, as it was meant when written. */
export type Mentions = Record<string, string>;

export interface Draft {
  project: string;
  content: string;
  tags: string[];
  metadata: Metadata;
}

export interface Doubt {
  suspected: 'duplicate' | 'update' | 'contradiction';
  confidence: number;
  reason: string;
  /** The words of the older memory that are in doubt, where that is not all of it. */
  statement?: Quote;
  /** Likewise, the words of the newer one that raise the doubt. */
  cause?: Quote;
}

/** How two memories stood to each other, from the first one's side. */
export interface Relation {
  /** Their lineage, or without one their link. */
  forward: string | null;
  backward: string | null;
  /** The link of two memories that have a lineage too. */
  beside?: [forward: string | null, backward: string | null];
  doubt: Doubt | null;
}

export interface Decision extends Filing {
  id: string;
  action: 'created' | 'skipped' | 'superseded' | 'contradicted' | 'linked' | 'settled' | 'merged';
  label: Label;
  confidence: number;
  reason: string;
  /**
   * The model that decided. Or `exact` for equal texts, `search` when there was nothing to compare,
   * `caller` when told, `none` when deferred.
   */
  judge: string;
  /** The memories that it acted on, and how they stood before: what an undo restores. */
  targets: { uid: string; before: Relation }[];
  /** A skipped fact, kept so that the skip can be undone. */
  skipped?: Draft;
  /** The statements that it marked, each with the standing that it had before. */
  marked?: (Omit<Mark, 'standing'> & { uid: string; before: Standing | null })[];
  /** The tags that the match of a skipped fact gained. */
  gained?: string[];
  /** Likewise, the kind. */
  gainedKind?: string;
  /** The TODOs and issues that it closed. */
  closed?: string[];
  merge?: Merge;
}

/** What a merge changed beside the link to its source: what an undo takes back. */
export interface Merge {
  /** The digests of the target's texts. */
  textBefore: string;
  textAfter: string;
  /** The tags that the target gained. */
  tags: string[];
  metadata: { key: string; before: unknown; after: unknown }[];
  relations: { from: string; to: string; before: Relation }[];
}

export interface Fields {
  content: { text: string; mentions: Mentions };
  importance: number;
  /** A person has made it a standing rule. */
  pinned: boolean;
  project: Filing;
  trashed: { reason: string | null } | null;
  /** The memory that this one proved to be a duplicate of. */
  sameAs: string | null;
  /** The machine that took this fact without a judge, and alone may judge it later. */
  unjudged: string | null;
  /** The work on a branch in which it was learnt. Null once that has reached the default branch. */
  branch: Work | null;
}

/** `replaces` is the clock of the change that last set the field, as the writer saw it. */
export type SetField = {
  [F in keyof Fields]: { kind: 'set'; field: F; value: Fields[F]; replaces: number };
}[keyof Fields];

export interface Create extends Draft, Filing {
  kind: 'create';
  mentions: Mentions;
  /** The preferred number. Only a claim fixes it. */
  number: number;
  /** Given when the memory is older than its batch, as in an import. */
  createdAt?: number;
  updatedAt?: number;
  unjudged?: string;
  branch?: Work;
}

/** Starts the `src` by which metadata names an attachment. */
export const ATTACHMENT_SCHEME = 'attachment:';

export interface Attachment {
  /** The media type. */
  type: string;
  /** Base64. */
  data: string;
}

/** What a memory names in its repository. `of` is the digest of the text that names it. */
export interface Anchoring extends Anchored {
  of: string;
}

export type Slot = 'link' | 'lineage';

export type Payload =
  | Create
  | SetField
  | ProjectChange
  | { kind: 'tag'; tag: string; present: boolean; replaces: number }
  | { kind: 'meta'; key: string; value: unknown; replaces: number }
  // The next three are about the ordered pair in the change's uids.
  // A pair has a slot for its link and one for its lineage. A change that names none sets the one
  // that fits its type, and empties the other.
  | { kind: 'link'; type: string | null; slot?: Slot; replaces: number }
  | ({ kind: 'statement'; standing: Standing | null } & Quote)
  | { kind: 'doubt'; doubt: Doubt | null; replaces: number }
  // About the hash of its data, and only then its memory, so that folding a memory never loads it.
  | ({ kind: 'attachment' } & Attachment)
  | ({ kind: 'anchors' } & Anchoring)
  | { kind: 'decision'; decision: Decision }
  | { kind: 'undo'; decision: string }
  | { kind: 'consume'; event: number };

/** A change that stands, with its envelope. */
export interface Entry {
  hlc: number;
  at: number;
  agent: string | null;
  /** The second memory of a change that is about a pair. */
  other: string | null;
  payload: Payload;
}
