<!-- Outdates a note, all of it unless some statements are unticked, or moves it to the trash. -->
<script lang="ts">
  import type { BulkResult } from '../../features/bulk/act';
  import type { MemoryDetail } from '../../features/views/detail';
  import { actOn } from '../bulk/act';
  import DeleteChoice from '../bulk/DeleteChoice.svelte';
  import Outdate from '../memory/Outdate.svelte';
  import { liveParts, quotesOf } from '../memory/quotes';

  let { memory, onclose }: { memory: MemoryDetail; onclose: () => void } = $props();

  const statements = $derived(liveParts(memory, quotesOf(memory)));
  let asks = $state.raw<BulkResult['asks']>();

  async function discard(): Promise<void> {
    const result = await actOn([memory.uid], { kind: 'delete' });
    asks = result?.asks;
    if (result && !asks) onclose();
  }
</script>

<Outdate {memory} {statements} chosen={statements} {onclose}>
  <button type="button" class="button ghost" onclick={discard}>Move to the trash</button>
</Outdate>
{#if asks}
  <DeleteChoice uids={[memory.uid]} {asks} ondeleted={onclose} onclose={() => (asks = undefined)} />
{/if}
