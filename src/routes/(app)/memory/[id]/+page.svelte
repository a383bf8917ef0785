<script lang="ts">
  import { afterNavigate, goto } from '$app/navigation';
  import { page } from '$app/state';
  import type { BulkResult } from '$lib/features/bulk/act';
  import { actOn } from '$lib/ui/bulk/act';
  import DeleteChoice from '$lib/ui/bulk/DeleteChoice.svelte';
  import { handleKeys } from '$lib/ui/keys';
  import { Addressed } from '$lib/ui/memory/addressed.svelte';
  import Detail from '$lib/ui/memory/Detail.svelte';
  import Purge from '$lib/ui/memory/Purge.svelte';
  import View from '$lib/ui/shell/View.svelte';
  import Empty from '$lib/ui/widgets/Empty.svelte';
  import Problem from '$lib/ui/widgets/Problem.svelte';
  import SearchX from '@lucide/svelte/icons/search-x';
  import Waypoints from '@lucide/svelte/icons/waypoints';

  const addressed = new Addressed();
  const memory = $derived(addressed.memory);
  const uid = $derived(memory?.uid);
  const changeable = $derived(memory && !memory.trashed_at && !memory.sameAs && !memory.document);

  let editing = $state(false);
  let purging = $state(false);
  let asks = $state.raw<BulkResult['asks']>();
  let back = $state('/');

  $effect.pre(() => {
    if (uid) [editing, purging, asks] = [false, false, undefined];
  });

  afterNavigate(({ from }) => {
    if (from?.route.id && from.route.id !== page.route.id)
      back = from.url.pathname + from.url.search;
  });

  async function trash(): Promise<void> {
    const deleted = uid!;
    const result = await actOn([deleted], { kind: 'delete' });
    if (deleted === uid) asks = result?.asks;
  }

  function onkeydown(event: KeyboardEvent): void {
    if (editing) return;
    handleKeys(event, {
      Escape: () => goto(back),
      ...(changeable && { e: () => (editing = true), Delete: trash }),
    });
  }
</script>

<svelte:window {onkeydown} />

<View title="#{page.params.id}" parent={{ name: 'Memories', href: '/' }}>
  {#snippet actions()}
    {#if memory && !editing}
      <button class="button ghost" onclick={() => (purging = true)}>Purge</button>
      {#if memory.trashed_at}
        <button class="button" onclick={() => actOn([memory.uid], { kind: 'restore' })}>
          Restore
        </button>
      {:else if changeable}
        <button class="button ghost" onclick={trash}>Delete</button>
        <button class="button" onclick={() => (editing = true)}>Edit</button>
      {/if}
      {#if !memory.trashed_at && !memory.sameAs}
        <a
          class="button icon"
          href="/graph?node={memory.id}{memory.superseded_by ? '&superseded=1' : ''}"
          aria-label="Show in the graph"
          title="Show in the graph"
        >
          <Waypoints size={15} />
        </a>
      {/if}
    {/if}
  {/snippet}
  {#if memory}
    {#key uid}<Detail {memory} bind:editing />{/key}
  {:else if addressed.isMissing}
    <Empty icon={SearchX} title="There is no such memory">
      It was purged, or the number was never given.
      <a class="button" href="/">All memories</a>
    </Empty>
  {:else}
    <div class="column"><Problem message={addressed.failure?.message} /></div>
  {/if}
</View>

{#if asks && uid}
  <DeleteChoice uids={[uid]} {asks} onclose={() => (asks = undefined)} />
{/if}
{#if purging && memory}
  <Purge
    {memory}
    onclose={() => (purging = false)}
    onpurged={() => goto('/', { replaceState: true })}
  />
{/if}
