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
      toasts.say('The sample is in. See the graph and the timeline; Settings removes it again.');
    } catch (error) {
      toasts.fail(messageOf(error));
    }
    this.progress = undefined;
  }
}

export const sample = new Sample();
