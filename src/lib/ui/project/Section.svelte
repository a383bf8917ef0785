<!-- One list of a project's home. It shows its start, and more on request. -->
<script lang="ts">
  import type { Snippet } from 'svelte';

  interface Props {
    title: string;
    part: { items: unknown[]; total: number };
    /** In place of an empty list. */
    none?: string;
    onmore: () => void;
    aside?: Snippet;
    children: Snippet;
  }
  let { title, part, none, onmore, aside, children }: Props = $props();

  const left = $derived(part.total - part.items.length);
</script>

<section aria-label={title}>
  <div class="row head">
    <h3>{title}</h3>
    {#if part.total > 0}<span class="number">{part.total.toLocaleString('en')}</span>{/if}
    <span class="grow"></span>
    {@render aside?.()}
  </div>
  {#if part.total === 0}
    <p class="muted small">{none}</p>
  {:else}
    <div class="card">
      <ul>{@render children()}</ul>
      {#if left > 0}
        <button class="muted small" onclick={onmore}>
          Show more<span class="unseen">: {title}</span> ({left.toLocaleString('en')})
        </button>
      {/if}
    </div>
  {/if}
</section>

<style>
  .head {
    min-height: 24px;
    margin-bottom: 6px;
    font-size: 13px;
  }

  .card {
    overflow: hidden;
  }

  button {
    position: relative;
    width: 100%;
    padding: 7px 14px;
    border-top: 1px solid var(--line);
    outline-offset: -2px;
  }

  button:hover {
    background: var(--hover);
  }
</style>
