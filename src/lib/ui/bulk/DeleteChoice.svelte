<!-- Asks before the newest of a chain is deleted. `asks` is what `actOn` gave for that deletion. -->
<script lang="ts">
  import type { BulkResult } from '../../features/bulk/act';
  import { count } from '../../shared/format';
  import { gist } from '../text/inline';
  import Inline from '../text/Inline.svelte';
  import Dialog from '../widgets/Dialog.svelte';
  import { actOn } from './act';
  import { memories } from './words';

  interface Props {
    uids: string[];
    asks: NonNullable<BulkResult['asks']>;
    ondeleted?: () => unknown;
    onclose: () => void;
  }
  let { uids, asks, ondeleted, onclose }: Props = $props();

  const revived = $derived(asks.revived.length + asks.moreRevived);
  let busy = $state(false);

  async function remove(earlier: boolean): Promise<void> {
    const done = ondeleted;
    busy = true;
    const result = await actOn(uids, { kind: 'delete', earlier });
    onclose();
    if (result) done?.();
  }
</script>

<Dialog title="Delete {uids.length === 1 ? 'this memory' : memories(uids.length)}?" {onclose}>
  <p class="muted">
    {revived === 1 ? 'An earlier version' : count(revived, 'earlier version')} would become current again,
    and agents would be told {revived === 1 ? 'it' : 'them'}:
  </p>
  <ul class="stack callout">
    {#each asks.revived as { id, preview } (id)}
      <li class="clamp" dir="auto">
        <span class="number">#{id}</span>
        <Inline text={gist(preview)} mentions={{}} />
      </li>
    {/each}
    {#if asks.moreRevived > 0}<li class="muted">and {count(asks.moreRevived, 'other')}</li>{/if}
  </ul>
  <div class="row wrap">
    <button class="button ghost" onclick={onclose}>Cancel</button>
    <button class="button" disabled={busy} onclick={() => remove(false)}>
      Delete, and bring {revived === 1 ? 'it' : 'them'} back
    </button>
    <button class="button danger" disabled={busy} onclick={() => remove(true)}>
      Delete the {asks.earlier === 1 ? 'earlier version' : count(asks.earlier, 'earlier version')} too
    </button>
  </div>
</Dialog>

<style>
  div {
    justify-content: end;
  }
</style>
