/** Does an action on memories, says what came of it, and offers the way back. */
import type { BulkAction, BulkResult } from '../../features/bulk/act';
import { app } from '../app.svelte';
import { toasts } from '../toasts.svelte';
import { describeResult, describeUndone } from './words';

/** Undefined if it was refused. With `asks`, nothing was done yet: `DeleteChoice` puts the question. */
export async function actOn(uids: string[], action: BulkAction): Promise<BulkResult | undefined> {
  const result = await app.attempt('app_bulk', { uids, action });
  if (!result || result.asks) return result;
  const { write } = result;
  toasts.sayOfMany(describeResult(action, result), write ? () => undoAll(write) : undefined);
  return result;
}

export async function undoAll(write: string): Promise<void> {
  const result = await app.attempt('app_bulk_undo', { write });
  if (result) toasts.say(describeUndone(result));
}
