import { goto } from '$app/navigation';
import { page } from '$app/state';
import { untrack } from 'svelte';
import type { MemoryDetail } from '../../features/views/detail';
import type { Failure } from '../../shared/errors';
import { app } from '../app.svelte';
import { Live } from '../live.svelte';
import { param } from '../url';

/**
 * The memory that the address names. Once found it is held by its uid, and if its number changes the
 * address follows. While that can happen the uid is in the address too, for a reload.
 */
export class Addressed {
  readonly #id = $derived(
    /^[1-9]\d{0,14}$/.test(page.params.id ?? '') ? Number(page.params.id) : undefined,
  );
  #held = $state.raw<{ id: number; uid: string }>();
  readonly #uid = $derived(
    param('uid') ?? (this.#held?.id === this.#id ? this.#held?.uid : undefined),
  );

  readonly #detail = new Live('app_memory', () => {
    // Finding the memory is no reason to read it again.
    const uid = param('uid') ?? untrack(() => this.#uid);
    return this.#id ? { memory_id: uid ? { uid } : this.#id } : null;
  });

  readonly memory: MemoryDetail | undefined = $derived.by(() => {
    const { value } = this.#detail;
    return (this.#uid ? value?.uid === this.#uid : value?.id === this.#id) ? value : undefined;
  });

  constructor() {
    $effect(() => {
      const { memory } = this;
      if (!memory) return;
      const [id, { uid }] = [this.#id!, memory];
      untrack(() => (this.#held = { id, uid }));
      const mayMove = memory.id !== id || (memory.provisional && app.state.link !== 'connected');
      const address = `/memory/${memory.id}${mayMove ? `?uid=${uid}` : ''}`;
      if (address === page.url.pathname + page.url.search) return;
      void goto(address, { replaceState: true, keepFocus: true, noScroll: true });
    });
  }

  get isMissing(): boolean {
    return !this.#id || this.failure?.error === 'not_found';
  }

  get failure(): Failure | undefined {
    return this.#detail.failure;
  }
}
