import { messageOf } from '../../shared/errors';
import type { SyncChange } from '../../shared/sync';
import { app } from '../app.svelte';

/** One form's attempt to change the set-up. */
export class Attempt {
  busy = $state(false);
  problem = $state<string>();

  async run(change: SyncChange): Promise<boolean> {
    this.busy = true;
    this.problem = undefined;
    try {
      await app.engine.call('app_sync', { change });
      return true;
    } catch (error) {
      this.problem = messageOf(error);
      return false;
    } finally {
      this.busy = false;
    }
  }
}
