<!-- The file and branch that a memory is from, and what it names in the code. -->
<script lang="ts">
  import Anchor from '@lucide/svelte/icons/anchor';
  import FileText from '@lucide/svelte/icons/file-text';
  import GitBranch from '@lucide/svelte/icons/git-branch';
  import type { ListedCard } from '../../features/views/list';
  import { hrefWith } from '../url';

  let { card }: { card: ListedCard } = $props();

  const SHOWN_ANCHORS = 3;

  const { source, branch } = $derived(card);
  const anchors = $derived([...new Set(card.anchors?.map(({ path, symbol }) => symbol ?? path))]);
</script>

{#if source || branch || anchors.length > 0}
  <div class="row muted">
    {#if source}
      <a href={hrefWith({ source: source.file })} title="Imported from this file">
        <FileText size={12} />
        <span class="ellipsis">{source.file}{source.line ? `:${source.line}` : ''}</span>
      </a>
    {/if}
    {#if branch}
      <a href={hrefWith({ branch })} title="Learnt on this branch">
        <GitBranch size={12} /><span class="ellipsis">{branch}</span>
      </a>
    {/if}
    {#each anchors.slice(0, SHOWN_ANCHORS) as anchor (anchor)}
      <a href={hrefWith({ anchor })} title="Anchored to this in the code">
        <Anchor size={12} /><span class="ellipsis">{anchor}</span>
      </a>
    {/each}
    {#if anchors.length > SHOWN_ANCHORS}+{anchors.length - SHOWN_ANCHORS}{/if}
  </div>
{/if}

<style>
  div {
    gap: 12px;
    font-size: 12px;
  }

  a {
    display: inline-flex;
    align-items: center;
    gap: 4px;
    min-width: 0;
  }

  a:hover {
    color: var(--text);
  }
</style>
