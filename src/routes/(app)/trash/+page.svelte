<script lang="ts">
  import type { Card } from '$lib/features/views/cards';
  import { app } from '$lib/ui/app.svelte';
  import { actOn } from '$lib/ui/bulk/act';
  import PurgeMany from '$lib/ui/bulk/PurgeMany.svelte';
  import { listFromUrl } from '$lib/ui/list/filter';
  import Toolbar from '$lib/ui/list/Toolbar.svelte';
  import List from '$lib/ui/memory/List.svelte';
  import Purge from '$lib/ui/memory/Purge.svelte';
  import View from '$lib/ui/shell/View.svelte';
  import Empty from '$lib/ui/widgets/Empty.svelte';
  import Trash from '@lucide/svelte/icons/trash-2';

  let purging = $state<Card>();
  /** What was in the trash when the person was asked. */
  let emptying = $state.raw<string[]>();

  async function askToEmpty(): Promise<void> {
    emptying = (await app.attempt('app_matches', { state: 'trash' }))?.uids;
  }
</script>

<View title="Trash">
  {#snippet actions()}
    <button class="button" disabled={!app.overview?.trash} onclick={askToEmpty}>
      Empty the trash
    </button>
  {/snippet}
  {#snippet toolbar()}<Toolbar search="Search the trash by keyword" />{/snippet}
  <List args={{ ...listFromUrl(), state: 'trash' }}>
    {#snippet actions(card)}
      <button class="button ghost slim" onclick={() => (purging = card)}>Purge</button>
      <button class="button slim" onclick={() => actOn([card.uid], { kind: 'restore' })}>
        Restore
      </button>
    {/snippet}
    {#snippet empty()}
      <Empty icon={Trash} title="The trash is empty">
        Deleted memories stay here until you restore or purge them.
      </Empty>
    {/snippet}
  </List>
</View>

{#if emptying?.length}<PurgeMany uids={emptying} onclose={() => (emptying = undefined)} />{/if}

{#if purging}<Purge memory={purging} onclose={() => (purging = undefined)} />{/if}
