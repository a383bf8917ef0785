/** What the store's queries give, where that is not a whole `Memory`. */
import type { Action } from '../model/actions';
import type { AppKind } from '../model/kinds';
import type { Memory } from '../model/memory';
import type { Decision, Doubt, Payload } from '../model/payloads';
import type { Batch, LocalPart, VersionVector } from '../shared/batch';

export interface Edge {
  uid: string;
  number: number;
  type: string;
  current: boolean;
}

export interface OpenDoubt extends Doubt {
  newer: string;
  older: string;
}

/** A note of a branch that retires a memory there. `unsure` if its work may have reached the reader. */
export interface Spared {
  by: string;
  unsure: boolean;
}

export interface DecisionRow {
  /** As it is called today. */
  project: string;
  uid: string;
  hlc: number;
  at: number;
  undone: boolean;
  decision: Decision;
}

/** A memory without its text and metadata. */
export interface Outline extends Pick<
  Memory,
  'uid' | 'number' | 'project' | 'textId' | 'createdAt' | 'tags' | 'superseded'
> {
  kind: AppKind;
  /** The same for a version of a document and its fragments. */
  document: string | null;
}

/** Where a text stands among those that were written before and after it. */
export interface Setting {
  id: number;
  project: string;
  createdAt: number;
  /** A fragment's document and version. */
  document: string | null;
  ordinal: number | null;
  /** Whether a question stands near its end. */
  asks: number;
}

/** A root without its text, which may be megabytes. */
export interface Version {
  uid: string;
  number: number;
  project: string;
  version: number;
  trashed: boolean;
}

export interface NearPair {
  older: string;
  newer: string;
  similarity: number;
}

export type Tally = { name: string; count: number }[];

/** A batch, by the change that says most about it. A purge has none. */
export interface Write {
  id: number;
  request: string;
  tool: string;
  at: number;
  hlc: number;
  agent: string | null;
  action: Action;
  uids: string[];
  payload: Payload | null;
}

export interface BatchRow {
  id: number;
  request: string;
  voided: number;
  journalled: number;
}

/** A request that has taken effect. An old one has lost its `reply`. */
export interface Applied<T> {
  reply?: T;
}

/** A batch without its changes. */
export interface Envelope extends Pick<Batch, 'v' | 'request' | 'hlc' | 'at' | 'tool'> {
  id: number;
  agent: string | null;
}

export interface StandingChange {
  uids: string[];
  payload: Payload;
  /** The present number of the memory that it is about. */
  number: number | null;
}

export type Fork = NonNullable<LocalPart['fork']> & { theirs: string };
/** A memory that came from another device, and one of this machine. */
export type Meeting = [theirs: string, ours: string];

/** What is local to this replica, and kept by name. */
export interface LocalValues {
  /** How far it has got with a vault. */
  sync: { vault: string; agreed: VersionVector; swept: string[]; sweptAt?: number };
  /** The last batch that was looked through for conflicts, and for facts in other words. */
  'sync-compared': number;
  'sync-judged': number;
  /** The roots of the long documents that this replica has begun to store. */
  unfinished: string[];
}

export interface Audit {
  integrity: string;
  memoriesWithoutText: number;
  textsWithoutKeywords: number;
  badVectors: number;
}

export type ForeignRow = Record<string, unknown> & { place: number };
