/** The status of a TODO or an issue, which its row and its page both change. */
import type { Card } from '../../features/views/cards';
import { refTo } from '../../shared/calls';
import { app } from '../app.svelte';
import { toasts } from '../toasts.svelte';

export const WORK_STATUSES = { open: 'Open', complete: 'Done', not_planned: 'Not planned' };
export type WorkStatus = keyof typeof WORK_STATUSES;

export function statusOf({ work }: Card): WorkStatus {
  if (!work?.closed) return 'open';
  return work.reason === 'not_planned' ? 'not_planned' : 'complete';
}

export async function setStatus(card: Card, status: WorkStatus): Promise<void> {
  const memory_id = refTo(card);
  const write = (to: WorkStatus): Promise<unknown> =>
    app.attempt('memory_update', {
      memory_id,
      metadata: to === 'open' ? { status: to } : { status: 'closed', closed_reason: to },
    });
  const [id, before] = [card.id, statusOf(card)];
  if (await write(status))
    toasts.say(`#${id} is ${WORK_STATUSES[status].toLowerCase()}.`, () => write(before));
}
