import type { AppKind } from '../../model/kinds';
import { messageOf } from '../../shared/errors';
import { LIMITS } from '../../shared/limits';
import type { Card } from '../../features/views/cards';
import { app } from '../app.svelte';
import { toasts } from '../toasts.svelte';

/** A project of its own keeps the story from every agent's searches. */
export const SAMPLE_PROJECT = 'sample-shop';
const project = SAMPLE_PROJECT;

async function cardsOf(kinds: AppKind[]): Promise<Card[]> {
  const limit = LIMITS.entriesPerBatch;
  return (await app.engine.call('app_list', { project, kinds, limit })).cards;
}

class Sample {
  /** From 0 to 1, while the story is being absorbed. */
  progress = $state<number>();

  async add(): Promise<void> {
    if (this.progress !== undefined) return;
    this.progress = 0;
    try {
      await this.#tell();
      toasts.say('The sample is in. Import and export has a button that removes it.');
    } catch (error) {
      toasts.fail(messageOf(error));
    }
    this.progress = undefined;
  }

  async remove(): Promise<void> {
    try {
      for (const { document } of await cardsOf(['document']))
        await app.engine.call('memory_delete_document', { document_key: document!, project });
      // Deleting a memory makes the one that it replaced current again.
      for (let left; (left = await cardsOf(['note', 'todo', 'issue'])).length > 0;)
        await app.engine.call('memory_delete_batch', { ids: left.map(({ id }) => id) });
      toasts.say('The sample is in the trash.');
    } catch (error) {
      toasts.fail(messageOf(error));
    }
  }

  async #tell(): Promise<void> {
    const { DOCUMENT, FACTS, WORK } = await import('./story');
    for (const [index, [fact, ...tags]] of FACTS.entries()) {
      await app.engine.call('memory_absorb', { facts: [fact], tags, project });
      this.progress = (index + 1) / (FACTS.length + 1);
    }
    const notes = await cardsOf(['note']);
    for (const { tool, args, about } of WORK) {
      const { memory } = await app.engine.call(tool, { ...args, project });
      const to_id = notes.find(({ text }) => text.includes(about))?.id;
      if (to_id)
        await app.engine.call('memory_link', {
          from_id: memory.id,
          to_id,
          edge_type: 'references',
        });
    }
    await app.engine.call('memory_store_document', { ...DOCUMENT, project, skip_unchanged: true });
  }
}

export const sample = new Sample();
