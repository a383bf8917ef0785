import { app } from '../app.svelte';
import type { Selection } from '../selection/selection.svelte';
import type { Feed, ListArguments } from './feed.svelte';
import { withUnloaded } from './rows';

/**
 * All that a list holds beyond its loaded rows. They are read once, when a selection starts, so the
 * count that the person sees is of just the memories that "Select all" takes.
 */
export class Matches {
  #read = $state.raw<{ key: string; uids: string[] }>();

  constructor(
    private readonly feed: Feed,
    private readonly selection: Selection,
  ) {
    const isSelecting = $derived(selection.size > 0);
    $effect(() => {
      if (!isSelecting) this.#read = undefined;
      else if (!this.#uids) void this.#fetch();
    });
  }

  /** Undefined until it is known. */
  get count(): number | undefined {
    return this.#uids?.length;
  }

  async select(): Promise<void> {
    if (!this.#uids) await this.#fetch();
    this.selection.add(this.#uids ?? []);
  }

  get #key(): string {
    return `${this.feed.top} ${this.feed.subject}`;
  }

  get #uids(): string[] | undefined {
    const { feed, selection } = this;
    if (!feed.live.value?.more) return [...selection.shown()];
    if (this.#read?.key !== this.#key) return undefined;
    return withUnloaded(feed.rows, this.#read.uids);
  }

  async #fetch(): Promise<void> {
    const key = this.#key;
    const args = JSON.parse(this.feed.subject!) as ListArguments;
    const found = await app.attempt('app_matches', { ...args, up_to: this.feed.top });
    if (found) this.#read = { key, uids: found.uids };
  }
}
