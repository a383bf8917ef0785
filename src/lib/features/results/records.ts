/** Memories as results show them. */
import type { Kind } from '../../model/kinds';
import type { Metadata } from '../../model/payloads';
import { HALF_LIFE_DAYS, isCurrentMemory, isLiveMemory, type Memory } from '../../model/memory';
import type { Snapshot } from '../../store/state/snapshot';
import type { Store } from '../../store/store';
import type { Drift } from '../../shared/repository';
import { LIMITS } from '../../shared/limits';
import { DAY_MS, formatTime } from '../../shared/time';
import { previewOf } from '../../model/lineage';

export const RECORD_FIELDS = [
  'id',
  'content',
  'content_preview',
  'kind',
  'metadata',
  'tags',
  'created_at',
  'updated_at',
  'importance',
  'importance_score',
  'project',
  'score',
] as const;

export interface Pointer {
  id: number;
  preview: string;
}

export interface Ref {
  id: number;
  score: number;
  edge_type: string;
}

/** What a reader must know before trusting a memory. These keys survive any `fields`. */
export interface Flags {
  superseded_by?: number[];
  contradicted_by?: Pointer[];
  possibly_replaced_by?: Pointer[];
  /** How many more there are of each, beyond the newest. */
  unlisted?: Partial<Record<'superseded_by' | 'contradicted_by' | 'possibly_replaced_by', number>>;
  trashed_at?: string;
  /** A person has made it a standing rule. */
  pinned?: true;
  unjudged?: true;
  /** The number may still change: it was given while the hub was down. */
  provisional?: true;
  /** The branch on which it was learnt, until that work reaches the default branch. */
  branch?: string;
  /** The notes that retire it, whole or in part, on a branch that the reader is not on. */
  replaced_on_branch?: (Pointer & { branch: string })[];
  /** What it names that the caller's checkout no longer has. It is added to the finished result. */
  drift?: Drift[];
}

export interface MemoryRecord extends Flags {
  id: number;
  content: string;
  /** The parts of `content` that no longer hold. It goes wherever that does. */
  outdated?: { text: string; replaced_by: number }[];
  kind: Kind;
  metadata: Metadata | null;
  tags: string[];
  created_at: string;
  updated_at: string | null;
  importance: number;
  importance_score: number;
  project: string;
  agent?: string;
}

export type ViewedRecord = Partial<MemoryRecord> & { id: number; content_preview?: string };

export interface View {
  content_mode: 'preview' | 'full';
  preview_chars: number;
  fields?: string[];
}

export function round(value: number, digits = 4): number {
  return Number(value.toFixed(digits));
}

export function importanceScore(memory: Memory, now: number): number {
  const days = Math.max(0, Math.floor((now - memory.createdAt) / DAY_MS));
  return round(memory.importance * 0.5 ** (days / HALF_LIFE_DAYS));
}

export function pointerTo(memory: Memory, chars = 120): Pointer {
  return { id: memory.number, preview: previewOf(memory, chars) };
}

/** The present number of the memory that each `#42` in the text meant, by its digits. */
export function mentionsOf(snapshot: Snapshot, { mentions }: Memory): Record<string, number> {
  return Object.fromEntries(
    Object.entries(mentions).flatMap(([digits, uid]) => {
      const number = snapshot.numberOf(uid);
      return number ? [[digits, number] as const] : [];
    }),
  );
}

export function outdatedOf(snapshot: Snapshot, { outdated }: Memory): MemoryRecord['outdated'] {
  if (outdated.length === 0) return undefined;
  return outdated.map(({ text, by }) => ({ text, replaced_by: snapshot.numberOf(by)! }));
}

export function flagsOf(snapshot: Snapshot, memory: Memory): Flags {
  const flags: Flags = {};
  const first = (mark: keyof NonNullable<Flags['unlisted']>, uids: readonly string[]): Memory[] => {
    const left = uids.length - LIMITS.namedPerMark;
    if (left > 0) flags.unlisted = { ...flags.unlisted, [mark]: left };
    return snapshot.byUids(uids.slice(0, LIMITS.namedPerMark));
  };
  if (snapshot.mayLoseNumber(memory)) flags.provisional = true;
  if (memory.trashedAt !== null) flags.trashed_at = formatTime(memory.trashedAt);
  if (memory.superseded) {
    const heads = snapshot.chains.heads(memory.partOf ?? memory.uid);
    flags.superseded_by = first('superseded_by', heads).map(({ number }) => number);
  }
  if (memory.pinned) flags.pinned = true;
  if (memory.branch) flags.branch = memory.branch.branch;
  if (!isCurrentMemory(memory)) return flags;
  const spared = snapshot.sparedFrom(memory.uid).slice(0, LIMITS.namedPerMark);
  const elsewhere = snapshot.byUids(spared.map(({ by }) => by)).filter(isLiveMemory);
  if (elsewhere.length > 0) {
    flags.replaced_on_branch = elsewhere.map((other) => ({
      ...pointerTo(other),
      branch: other.branch!.branch,
    }));
  }
  if (memory.unjudged !== null) flags.unjudged = true;

  const rivals = new Set(snapshot.rivalsOf(memory.uid).reverse());
  const successors = snapshot
    .doubtsAgainst(memory.uid)
    .map(({ newer }) => newer)
    .filter((newer) => !rivals.has(newer));
  const point = (other: Memory): Pointer => pointerTo(other);
  if (rivals.size > 0)
    flags.contradicted_by = first('contradicted_by', [...rivals])
      .reverse()
      .map(point);
  if (successors.length > 0)
    flags.possibly_replaced_by = first('possibly_replaced_by', successors).map(point);
  return flags;
}

export function toRecord(store: Store, memory: Memory, snapshot = store.present): MemoryRecord {
  return {
    id: memory.number,
    content: memory.content,
    outdated: outdatedOf(snapshot, memory),
    kind: memory.kind,
    metadata: Object.keys(memory.metadata).length > 0 ? memory.metadata : null,
    tags: memory.tags,
    created_at: formatTime(memory.createdAt),
    updated_at: memory.updatedAt === null ? null : formatTime(memory.updatedAt),
    importance: memory.importance,
    importance_score: importanceScore(memory, store.now()),
    project: memory.project,
    agent: memory.agent ?? undefined,
    ...flagsOf(snapshot, memory),
  };
}

/** `excerpt` is the preview. It leaves out what is outdated, so that is not listed beside it. */
export function toView(
  record: MemoryRecord,
  { content_mode, fields }: Omit<View, 'preview_chars'>,
  excerpt = '',
): ViewedRecord {
  const { id, content, outdated, ...rest } = record;
  const text = content_mode === 'full' ? { content, outdated } : { content_preview: excerpt };
  const viewed = { id, ...text, ...rest };
  if (!fields?.length) return viewed;

  const optional = new Set<string>([...RECORD_FIELDS, 'agent', 'outdated']);
  const wantsText = fields.includes('content') || fields.includes('content_preview');
  const kept = Object.entries(viewed).filter(
    ([key]) => !optional.has(key) || fields.includes(key) || (wantsText && key in text),
  );
  return { id, ...Object.fromEntries(kept) };
}

/** Says so when `fields` names the text in the form that `content_mode` leaves out. */
export function viewWarnings({ content_mode, fields }: Omit<View, 'preview_chars'>): string[] {
  const [absent, given] =
    content_mode === 'full' ? ['content_preview', 'content'] : ['content', 'content_preview'];
  return fields?.includes(absent)
    ? [`fields names ${absent}, but content_mode "${content_mode}" gives ${given}.`]
    : [];
}

export type Warned = { warning?: string };

export function warningOf(warnings: string[]): Warned {
  return warnings.length > 0 ? { warning: warnings.join(' ') } : {};
}
