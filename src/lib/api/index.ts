import type { z } from 'zod';
import { APP_OPERATIONS } from './app';
import { BULK_OPERATIONS } from './bulk';
import { CHAT_OPERATIONS } from './chat';
import { create, createBatch, createIssue, createSection, createTodo } from './create';
import { context, digest } from './digest';
import { deleteDocument, getDocument, storeDocument } from './documents';
import { findDuplicates, mergeMemories } from './duplicates';
import { boost, pin, purge, remove, removeBatch, restore, update } from './edit';
import { EDITING_OPERATIONS } from './editing';
import { eventsClear, eventsPoll } from './events';
import { HOME_OPERATIONS } from './home';
import { HOOK_OPERATIONS } from './hooks';
import { getAttachment, migrateImages, uploadImage } from './images';
import { link, related, unlink } from './links';
import type { Operation } from './operation';
import { backfillTags, clusters, hierarchy, tagHierarchy, tags, validateTags } from './organise';
import { PROJECT_OPERATIONS } from './projects';
import { absorb } from './absorb';
import { get, list, listCompact } from './read';
import { REPOSITORY_OPERATIONS } from './repository';
import { review } from './review';
import { hybridSearch, semanticSearch } from './search';
import { insights, stats } from './statistics';
import { capture } from './suggestions';
import { detectSupersessions } from './supersessions';
import { exportGraph, exportMemories, importMemories, TRANSFER_OPERATIONS } from './transfer';
import { rebuildCrossrefs, rebuildEmbeddings, verifyIntegrity } from './upkeep';
import { checkPlan, WARNING_OPERATIONS } from './warnings';

const DECLARED = [
  absorb,
  hybridSearch,
  context,
  digest,
  checkPlan,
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
  pin,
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
  verifyIntegrity,
  exportMemories,
  importMemories,
  ...REPOSITORY_OPERATIONS,
  ...EDITING_OPERATIONS,
  ...TRANSFER_OPERATIONS,
  ...BULK_OPERATIONS,
  ...PROJECT_OPERATIONS,
  ...APP_OPERATIONS,
  ...HOME_OPERATIONS,
  ...HOOK_OPERATIONS,
  capture,
  ...WARNING_OPERATIONS,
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
