import { commandHub } from '../../runtime/engine/hub-client';
import { messageOf } from '../../shared/errors';
import type { Waiting } from '../../shared/suggestions';
import { app } from '../app.svelte';

/** The suggestions that wait in the hub, the newest first, kept fresh while a component lives. */
export class WaitingSuggestions {
  /** Undefined until the hub has answered. Without a hub there are none. */
  all = $state.raw<Waiting[]>();
  problem = $state<string>();

  constructor() {
    const announced = $derived(app.state.hub?.suggestions);
    $effect(() => {
      this.problem = undefined;
      if (!announced) return void (this.all = []);
      let isLatest = true;
      commandHub('suggestions').then(
        (all) => isLatest && (this.all = all.toSorted((a, b) => b.keptAt - a.keptAt)),
        (error: unknown) => isLatest && (this.problem = messageOf(error)),
      );
      return () => (isLatest = false);
    });
  }
}
