<script lang="ts">
  import type { Card } from '$lib/features/views/cards';
  import { restore } from '$lib/ui/memory/actions';
  import List from '$lib/ui/memory/List.svelte';
  import Purge from '$lib/ui/memory/Purge.svelte';
  import View from '$lib/ui/shell/View.svelte';
  import Empty from '$lib/ui/widgets/Empty.svelte';
  import Trash from '@lucide/svelte/icons/trash-2';

  let purging = $state<Card>();
</script>

<View title="Trash">
  <List args={{ state: 'trash' }}>
    {#snippet actions(card)}
      <button class="button ghost slim" onclick={() => (purging = card)}>Purge</button>
      <button class="button slim" onclick={() => restore(card.id)}>Restore</button>
    {/snippet}
    {#snippet empty()}
      <Empty icon={Trash} title="The trash is empty">
        Deleted memories stay here until you restore or purge them.
      </Empty>
    {/snippet}
  </List>
</View>

{#if purging}<Purge memory={purging} onclose={() => (purging = undefined)} />{/if}
