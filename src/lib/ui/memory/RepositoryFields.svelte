<!-- Where a memory stands in its repository, as entries of a description list. Each leads to the others like it. -->
<script lang="ts">
  import type { MemoryDetail } from '../../features/views/detail';
  import { sourceOf } from '../../model/rule-lines';

  let { memory }: { memory: MemoryDetail } = $props();

  const source = $derived(sourceOf(memory.metadata));
  const listOf = (name: string, value: string): string => `/?${name}=${encodeURIComponent(value)}`;
</script>

{#snippet file(path: string)}
  {#each path.split(/(?<=\/)/) as part, place (place)}{part}<wbr />{/each}
{/snippet}

{#if source}
  <dt class="muted">Source</dt>
  <dd>
    <a class="link" href={listOf('source', source.file)}>
      {@render file(source.line ? `${source.file}:${source.line}` : source.file)}
    </a>
  </dd>
{/if}
{#if memory.branch}
  <dt class="muted">Branch</dt>
  <dd><a class="link" href={listOf('branch', memory.branch)}>{memory.branch}</a></dd>
{/if}
{#if memory.anchors.length > 0}
  <dt class="muted">Anchors</dt>
  <dd class="lines">
    {#each memory.anchors as { name, path, symbol }, place (place)}
      <span>
        <a class="link" href={listOf('anchor', symbol ?? path)}>
          {@render file(symbol ? name : path)}
        </a>
        {#if symbol}in <a class="link" href={listOf('anchor', path)}>{@render file(path)}</a>{/if}
      </span>
    {/each}
  </dd>
{/if}

<style>
  .lines {
    display: grid;
    justify-items: start;
    gap: 4px;
  }
</style>
