<!-- Two memories side by side, with the words in which they differ marked. -->
<script lang="ts">
  import { author } from '../../shared/format';
  import { Live } from '../live.svelte';
  import Diff from '../text/Diff.svelte';
  import Time from '../widgets/Time.svelte';

  let { older, newer }: { older: number; newer: number } = $props();

  const before = new Live('app_memory', () => ({ memory_id: older }));
  const after = new Live('app_memory', () => ({ memory_id: newer }));
</script>

<div class="pair">
  {#if before.value?.id === older && after.value?.id === newer}
    {#each [['before', before.value] as const, ['after', after.value] as const] as [side, memory] (side)}
      <article class="card stack">
        <div class="row small">
          <strong>{side === 'before' ? 'Older' : 'Newer'}</strong>
          <a class="link" href="/memory/{memory.id}">#{memory.id}</a>
          <span class="muted grow ellipsis">{author(memory.agent)} · {memory.project}</span>
          <Time at={memory.createdAt} />
        </div>
        <Diff
          before={before.value.text}
          after={after.value.text}
          {side}
          mentions={memory.mentions}
        />
      </article>
    {/each}
  {/if}
</div>

<style>
  .pair {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(min(260px, 100%), 1fr));
    gap: 12px;
    min-height: 150px;
  }

  article {
    padding: 14px 16px 18px;
    font-size: 15px;
    line-height: 1.6;
  }

  strong {
    font-weight: 600;
  }
</style>
