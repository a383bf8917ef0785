/** Changes that several views offer. Each says what it did, and offers the way back. */
import type { Card } from '../../features/views/cards';
import { app } from '../app.svelte';
import { toasts } from '../toasts.svelte';

export async function trash(id: number): Promise<void> {
  const result = await app.attempt('memory_delete', { memory_id: id });
  if (!result) return;
  const current = result.current?.[0];
  const also = current ? ` The current version is #${current.id}.` : '';
  toasts.say(`#${id} is in the trash.${also}`, () => restore(id));
}

export async function restore(id: number): Promise<void> {
  if (await app.attempt('memory_restore', { memory_id: id })) toasts.say(`#${id} is restored.`);
}

export async function undoDecision(decision: string): Promise<void> {
  if (await app.attempt('memory_review', { undo: decision })) toasts.say('Undone.');
}

export async function pin(id: number, pinned: boolean): Promise<void> {
  const write = (to: boolean): Promise<unknown> =>
    app.attempt('memory_pin', { memory_id: id, pinned: to });
  if (await write(pinned))
    toasts.say(`#${id} is ${pinned ? 'pinned' : 'no longer pinned'}.`, () => write(!pinned));
}

export const WORK_STATUSES = { open: 'Open', complete: 'Done', not_planned: 'Not planned' };
export type WorkStatus = keyof typeof WORK_STATUSES;

export function statusOf({ work }: Card): WorkStatus {
  if (!work?.closed) return 'open';
  return work.reason === 'not_planned' ? 'not_planned' : 'complete';
}

export async function setStatus(card: Card, status: WorkStatus): Promise<void> {
  const write = (to: WorkStatus): Promise<unknown> =>
    app.attempt('memory_update', {
      memory_id: card.id,
      metadata: to === 'open' ? { status: to } : { status: 'closed', closed_reason: to },
    });
  const before = statusOf(card);
  if (await write(status))
    toasts.say(`#${card.id} is ${WORK_STATUSES[status].toLowerCase()}.`, () => write(before));
}
