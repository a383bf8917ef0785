import { messageOf } from '../../core/errors';
import { app } from '../app.svelte';
import { toasts } from '../toasts.svelte';

/** A project of its own keeps the story from every agent's searches. */
export const SAMPLE_PROJECT = 'sample-shop';

class Sample {
  /** From 0 to 1, while the story is being absorbed. */
  progress = $state<number>();

  async add(): Promise<void> {
    if (this.progress !== undefined) return;
    this.progress = 0;
    try {
      const { FACTS } = await import('./story');
      for (const [index, [fact, ...tags]] of FACTS.entries()) {
        await app.engine.call('memory_absorb', { facts: [fact], tags, project: SAMPLE_PROJECT });
        this.progress = (index + 1) / FACTS.length;
      }
      toasts.say('The sample is in. Import and export has a button that removes it.');
    } catch (error) {
      toasts.fail(messageOf(error));
    }
    this.progress = undefined;
  }

  async remove(): Promise<void> {
    const listed = await app.attempt('memory_list', {
      project: SAMPLE_PROJECT,
      follow: 'all',
      limit: -1,
      fields: ['project'],
    });
    // A project's list holds the global memories too.
    const ids = listed?.memories
      .filter(({ project }) => project === SAMPLE_PROJECT)
      .map(({ id }) => id);
    if (ids && (await app.attempt('memory_delete_batch', { ids })))
      toasts.say('The sample is in the trash.');
  }
}

export const sample = new Sample();
