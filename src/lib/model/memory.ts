import type { Work } from '../shared/repository';
import { DAY_MS } from '../shared/time';
import type { Kind } from './kinds';
import type { Outdated } from './lineage';
import type { Mentions, Metadata } from './payloads';

/** A memory as it stands at one time. */
export interface Memory {
  uid: string;
  number: number;
  provisional: boolean;
  project: string;
  textId: number;
  content: string;
  /** The parts of `content` that no longer hold, in their order. */
  outdated: Outdated[];
  tags: string[];
  metadata: Metadata;
  mentions: Mentions;
  hlc: number;
  createdAt: number;
  updatedAt: number | null;
  trashedAt: number | null;
  sameAs: string | null;
  superseded: boolean;
  unjudged: string | null;
  /** The work on a branch in which it was learnt, until that reaches the default branch. */
  branch: Work | null;
  importance: number;
  kind: Kind;
  pinned: boolean;
  agent: string | null;
  /** For a fragment, the document root from which it takes `trashedAt` and `superseded`. */
  partOf: string | null;
}

/** Importance halves with every so many days of age. */
export const HALF_LIFE_DAYS = 30;

/** After so many days a status comes up only when it is asked for. */
export const STATUS_DAYS = 14;

export function hasFaded({ kind, createdAt, updatedAt }: Memory, now: number): boolean {
  return kind === 'status' && (updatedAt ?? createdAt) < now - STATUS_DAYS * DAY_MS;
}

export function isLiveMemory({ trashedAt, sameAs }: Memory): boolean {
  return trashedAt === null && sameAs === null;
}

export function isCurrentMemory(memory: Memory): boolean {
  return isLiveMemory(memory) && !memory.superseded;
}
