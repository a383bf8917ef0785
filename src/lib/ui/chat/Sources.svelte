<script lang="ts">
  import type { Source } from '../../model/conversation';
  import Inline from '../text/Inline.svelte';

  let { sources, brief = false }: { sources: Source[]; brief?: boolean } = $props();
</script>

<ul class="card" aria-label="Sources">
  {#each sources as { id, text, note }, index (index)}
    <li>
      <a class="link" href="/memory/{id}">#{id}</a>
      <div class="grow">
        <p class={{ 'clamp muted': brief }}><Inline {text} mentions={{}} /></p>
        {#if note}<p class="muted small"><Inline text={note} /></p>{/if}
      </div>
    </li>
  {/each}
</ul>

<style>
  li {
    display: flex;
    gap: 10px;
    padding: 8px 12px;
    font-size: 13px;
  }

  li:not(:last-child) {
    border-bottom: 1px solid var(--line);
  }

  a {
    min-width: 24px;
    font-variant-numeric: tabular-nums;
  }

  p {
    white-space: pre-line;
    overflow-wrap: anywhere;
  }
</style>
