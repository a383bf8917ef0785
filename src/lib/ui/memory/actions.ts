/** Changes that several views offer. Each says what it did, and offers the way back. */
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
