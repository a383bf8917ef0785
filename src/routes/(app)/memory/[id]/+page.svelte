<script lang="ts">
  import { afterNavigate, goto } from '$app/navigation';
  import { page } from '$app/state';
  import { handleKeys } from '$lib/ui/keys';
  import { Live } from '$lib/ui/live.svelte';
  import { restore, trash } from '$lib/ui/memory/actions';
  import Detail from '$lib/ui/memory/Detail.svelte';
  import Purge from '$lib/ui/memory/Purge.svelte';
  import View from '$lib/ui/shell/View.svelte';
  import Empty from '$lib/ui/widgets/Empty.svelte';
  import Problem from '$lib/ui/widgets/Problem.svelte';
  import SearchX from '@lucide/svelte/icons/search-x';
  import Waypoints from '@lucide/svelte/icons/waypoints';

  const id = $derived(/^[1-9]\d{0,14}$/.test(page.params.id!) ? Number(page.params.id) : undefined);
  const detail = new Live('app_memory', () => (id ? { memory_id: id } : null));
  const memory = $derived(detail.value?.id === id ? detail.value : undefined);
  const changeable = $derived(memory && !memory.trashed_at && !memory.sameAs && !memory.document);

  let editing = $state(false);
  let purging = $state(false);
  let back = $state('/');

  afterNavigate(({ from }) => {
    editing = purging = false;
    if (from?.route.id && from.route.id !== page.route.id)
      back = from.url.pathname + from.url.search;
  });

  function onkeydown(event: KeyboardEvent): void {
    if (editing) return;
    handleKeys(event, {
      Escape: () => goto(back),
      ...(changeable && { e: () => (editing = true), Delete: () => trash(id!) }),
    });
  }
</script>

<svelte:window {onkeydown} />

<View title="#{page.params.id}" parent={{ name: 'Memories', href: '/' }}>
  {#snippet actions()}
    {#if memory && !editing}
      <button class="button ghost" onclick={() => (purging = true)}>Purge</button>
      {#if memory.trashed_at}
        <button class="button" onclick={() => restore(memory.id)}>Restore</button>
      {:else if changeable}
        <button class="button ghost" onclick={() => trash(memory.id)}>Delete</button>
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
    {#key memory.id}<Detail {memory} bind:editing />{/key}
  {:else if !id || detail.failure?.error === 'not_found'}
    <Empty icon={SearchX} title="There is no such memory">
      It was purged, or the number was never given.
      <a class="button" href="/">All memories</a>
    </Empty>
  {:else}
    <div class="column"><Problem message={detail.failure?.message} /></div>
  {/if}
</View>

{#if purging && id}
  <Purge
    {id}
    onclose={() => (purging = false)}
    onpurged={() => goto('/', { replaceState: true })}
  />
{/if}
