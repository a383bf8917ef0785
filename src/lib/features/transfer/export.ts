/** An export travels in parts. Its cursor means the same on every replica, so any engine can go on. */
import { z } from 'zod';
import type { Memory } from '../../model/memory';
import { numberedAfter } from '../../store/queries/conditions';
import { BY_NUMBER } from '../../store/queries/orders';
import type { Store } from '../../store/store';
import type { Piece } from '../../shared/transfer';

export const CURSOR = z.strictObject({
  /** The last memory given, and how many there were. */
  number: z.int(),
  memories: z.int(),
  /** The last transaction given, and how many were passed and given. */
  hlc: z.number(),
  request: z.string(),
  passed: z.int(),
  given: z.int(),
  logDone: z.boolean(),
});

export type Cursor = z.output<typeof CURSOR>;

export interface ExportPart {
  pieces: Piece[];
  next?: Cursor;
  done: number;
  total: number;
}

export const START: Cursor = {
  number: 0,
  memories: 0,
  hlc: -1,
  request: '',
  passed: 0,
  given: 0,
  logDone: false,
};

/** A part is small enough that a search which comes meanwhile hardly waits. */
export const PART_ITEMS = 250;
export const PART_CHARS = 1_000_000;

/** The next memories by number, those in the trash too. It moves the cursor past them. */
export function nextMemories({ present }: Store, cursor: Cursor): Memory[] {
  const memories: Memory[] = [];
  let size = 0;
  const uids = present.pluck('uid', numberedAfter(cursor.number), {
    order: BY_NUMBER,
    limit: PART_ITEMS,
  });
  for (const uid of uids) {
    const memory = present.byUid(uid)!;
    memories.push(memory);
    cursor.number = memory.number;
    cursor.memories += 1;
    if ((size += memory.content.length) > PART_CHARS) break;
  }
  return memories;
}
