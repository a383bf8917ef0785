/** What a purge would erase and what it would leave, to be shown before it is confirmed. */
import type { Memory } from '../../model/memory';
import { preview } from '../../shared/preview';
import type { Store } from '../../store/store';
import { erasedVersions, versionsWith } from '../documents/purge';

export interface PurgePreview {
  id: number;
  preview: string;
  /** The memory that it was found to repeat, which stays. */
  duplicate_of?: number;
  /** The memories just before and after it in its chain, which stay. */
  chain: number[];
  document?: {
    key: string;
    /** The versions that hold its text, and go with it. */
    erased: number[];
    /** The others, which go only with `all_versions`. */
    kept: { id: number; version: number }[];
  };
}

const PREVIEW_CHARS = 300;

export function previewPurge(store: Store, memory_id: number): PurgePreview {
  const { present } = store;
  const memory = present.requireAny(memory_id);
  const document = documentOf(store, memory);
  const beside = [...present.chains.older(memory.uid), ...present.chains.newer(memory.uid)];
  return {
    id: memory.number,
    preview: preview(memory.content, PREVIEW_CHARS),
    duplicate_of: memory.sameAs ? present.numberOf(memory.sameAs) : undefined,
    chain: document ? [] : beside.flatMap((uid) => present.numberOf(uid) ?? []),
    document,
  };
}

function documentOf(store: Store, memory: Memory): PurgePreview['document'] {
  const erased = erasedVersions(store, memory);
  if (erased.length === 0) return undefined;
  const versions = versionsWith(store, memory);
  return {
    key: String(memory.metadata.document_key),
    erased: versions.filter(({ uid }) => erased.includes(uid)).map(({ version }) => version),
    kept: versions
      .filter(({ uid }) => !erased.includes(uid))
      .map(({ number, version }) => ({ id: number, version })),
  };
}
