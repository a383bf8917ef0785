<!-- Where a memory stands in its repository, as entries of a description list. Each leads to the others like it. -->
<script lang="ts">
  import type { MemoryDetail } from '../../features/views/detail';
  import { sourceOf } from '../../model/rule-lines';
  import { describeDrift } from '../../shared/repository';
  import { app } from '../app.svelte';
  import Time from '../widgets/Time.svelte';

  let { memory }: { memory: MemoryDetail } = $props();

  const source = $derived(sourceOf(memory.metadata));
  // Only a checkout can tell, so this is what `memora check` last found there.
  const drifted = $derived(
    (app.state.hub?.checks ?? []).flatMap(({ at, folder, findings }) => {
      const drift = findings
        .find(({ id }) => id === memory.id)
        ?.drift?.filter(({ anchor }) => memory.anchors.some(({ name }) => name === anchor));
      return drift?.length ? [{ at, folder, drift }] : [];
    }),
  );
  const listOf = (name: string, value: string): string => `/?${name}=${encodeURIComponent(value)}`;
</script>

{#if source}
  <dt class="muted">Source</dt>
  <dd>
    <a class="link" href={listOf('source', source.file)}>
      {source.file}{source.line ? `:${source.line}` : ''}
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
        <a class="link" href={listOf('anchor', symbol ?? path)}>{symbol ? name : path}</a>
        {#if symbol}in <a class="link" href={listOf('anchor', path)}>{path}</a>{/if}
      </span>
    {/each}
  </dd>
{/if}
{#each drifted as { at, folder, drift } (folder)}
  <dt class="muted">Drift</dt>
  <dd class="lines">
    <a class="chip warn" href="/?drift=1&project={memory.project}">Drifted</a>
    {#each drift as one, place (place)}<span class="clamp">{describeDrift(one)}</span>{/each}
    <span class="muted" title={folder}>Last check: <Time {at} /></span>
  </dd>
{/each}

<style>
  .lines {
    display: grid;
    justify-items: start;
    gap: 4px;
  }
</style>
