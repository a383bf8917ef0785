import type { z } from 'zod';
import { absorb } from './absorb';
import { APP_OPERATIONS } from './app';
import { context } from './context';
import { create, createBatch } from './create';
import { digest } from './digest';
import { findDuplicates, mergeMemories } from './duplicates';
import { deleteDocument, getDocument, storeDocument } from './documents';
import { purge, remove, restore, update } from './edit';
import { get } from './get';
import { createIssue, createSection, createTodo } from './items';
import { link, related, unlink } from './links';
import { list, listCompact } from './list';
import type { Operation } from './operation';
import { review } from './review';
import { hybridSearch, semanticSearch } from './search';
import { stats, verifyIntegrity } from './stats';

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
  remove,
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
  stats,
  verifyIntegrity,
  ...APP_OPERATIONS,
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
