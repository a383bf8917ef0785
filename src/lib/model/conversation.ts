/** A chat as it is saved. */

export interface Source {
  uid: string;
  id: number;
  /** The memory, or of a long one the passage that fits the question. */
  text: string;
  /** What a reader must know before trusting it, or its place in a list. */
  note?: string;
}

/** A call of a shared operation. */
export interface Step {
  tool: string;
  args: Record<string, unknown>;
}

export interface Proposal {
  title: string;
  /** What to say once it is done. */
  done: string;
  /** The memories that it changes. */
  targets: Source[];
  /** The text or the tags, as they are and as they would be. */
  diff?: { before: string; after: string };
  step: Step;
  /** Empty where it is the result that names the way back: a new memory, or a decision. */
  undo: Step[];
  /** `stateOf` the targets. What the user confirms must still be what was shown. */
  basis: string;
  /** Its steps name memories by uid. Those of the first release name them by number. */
  byUid?: true;
}

export interface Choice {
  label: string;
  /** A function of chat with its arguments. Without one, the message is read again. */
  call?: Record<string, unknown>;
}

export interface Change extends Proposal {
  state: 'proposed' | 'declined' | 'done' | 'undone';
}

export interface Turn {
  id: string;
  message: string;
  /** Every memory whose text may be in this turn. A purge of one erases the whole turn. */
  uids: string[];
  text: string;
  sources: Source[];
  /** The language model that wrote `text`, if one did. */
  model?: string;
  /** What was searched for, which a follow-up question builds on. */
  topic?: string;
  notices: string[];
  problem?: string;
  change?: Change;
  /** What the user can pick, where chat could not go on alone. */
  choices?: Choice[];
  erased?: true;
}

export interface Conversation {
  id: string;
  at: number;
  turns: Turn[];
}
