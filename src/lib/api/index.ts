import type { z } from 'zod';
import { CHAT_OPERATIONS } from './chat';
import { absorb } from './absorb';
import { APP_OPERATIONS } from './app';
import { clusters } from './clusters';
import { context } from './context';
import { create, createBatch } from './create';
import { digest } from './digest';
import { findDuplicates, mergeMemories } from './duplicates';
import { deleteDocument, getDocument, storeDocument } from './documents';
import { boost, purge, remove, removeBatch, restore, update } from './edit';
import { eventsClear, eventsPoll } from './events';
import { exportGraph } from './export-graph';
import { exportMemories, importMemories } from './exchange';
import { get } from './get';
import { getAttachment, migrateImages, uploadImage } from './images';
import { hierarchy } from './hierarchy';
import { HOOK_OPERATIONS } from './hooks';
import { insights } from './insights';
import { createIssue, createSection, createTodo } from './items';
import { link, related, unlink } from './links';
import { list, listCompact } from './list';
import type { Operation } from './operation';
import { review } from './review';
import { hybridSearch, semanticSearch } from './search';
import { stats } from './stats';
import { detectSupersessions } from './supersessions';
import { backfillTags, tagHierarchy, tags, validateTags } from './tags';
import { importSweep, rebuildCrossrefs, rebuildEmbeddings, verifyIntegrity } from './upkeep';
import { TRANSFER_OPERATIONS } from './transfer';

const DECLARED = [
  absorb,
  hybridSearch,
  context,
  digest,
  review,
  get,
  list,
  listCompact,
  semanticSearch,
  create,
  createBatch,
  createTodo,
  createIssue,
  createSection,
  update,
  boost,
  remove,
  removeBatch,
  restore,
  purge,
  link,
  unlink,
  related,
  findDuplicates,
  mergeMemories,
  storeDocument,
  getDocument,
  deleteDocument,
  uploadImage,
  getAttachment,
  migrateImages,
  exportGraph,
  detectSupersessions,
  tags,
  tagHierarchy,
  validateTags,
  backfillTags,
  hierarchy,
  clusters,
  insights,
  eventsPoll,
  eventsClear,
  stats,
  rebuildEmbeddings,
  rebuildCrossrefs,
  importSweep,
  verifyIntegrity,
  exportMemories,
  importMemories,
  ...TRANSFER_OPERATIONS,
  ...APP_OPERATIONS,
  ...HOOK_OPERATIONS,
  ...CHAT_OPERATIONS,
] as const;

/** Every operation, in the order in which agents and the docs see them. */
export const OPERATIONS = DECLARED as readonly unknown[] as readonly Operation[];

type Declared = (typeof DECLARED)[number];
export type OperationName = Declared['name'];
export type ArgumentsOf<Name extends OperationName> = z.input<
  Extract<Declared, { name: Name }>['schema']
>;
export type ResultOf<Name extends OperationName> = Awaited<
  ReturnType<Extract<Declared, { name: Name }>['run']>
>;
