/** What a person has typed and not yet saved. */

/** The memory that an edit starts from, as it was then. */
export interface Base {
  uid: string;
  content: string;
  tags: string[];
  /** An edit that began on an earlier version is meant for that one. */
  current: boolean;
}

export const WRITTEN_TYPES = ['note', 'todo', 'issue'] as const;
export type WrittenType = (typeof WRITTEN_TYPES)[number];

export interface Unsaved {
  content: string;
  tagLine: string;
  base?: Base;
  /** Of a new memory. */
  project?: string;
  type?: WrittenType;
}

/** A draft is kept under the uid of its memory, or under this. */
export const NEW_MEMORY = 'new';
