<!-- Edits the project, type and tags of the address. -->
<script lang="ts">
  import X from '@lucide/svelte/icons/x';
  import type { Kind } from '../../core/operations/app/cards';
  import { app } from '../app.svelte';
  import { KIND_NAMES } from '../memory/kinds';
  import { scopeFromUrl, setParams } from '../url';

  let { kinds = ['note', 'todo', 'issue', 'document'] }: { kinds?: Kind[] } = $props();

  const scope = $derived(scopeFromUrl());
  const projects = $derived([
    ...new Set(
      [...(app.overview?.projects.map(({ name }) => name) ?? []), scope.project ?? []].flat(),
    ),
  ]);
  const tags = $derived(app.overview?.tags.filter(({ name }) => !scope.tags.includes(name)) ?? []);

  function addTag(select: HTMLSelectElement): void {
    void setParams({ tag: [...scope.tags, select.value] }, true);
    select.value = '';
  }
</script>

<select
  class="field"
  aria-label="Filter by project"
  value={scope.project ?? ''}
  onchange={({ currentTarget }) => setParams({ project: currentTarget.value }, true)}
>
  <option value="">All projects</option>
  {#each projects as name (name)}<option>{name}</option>{/each}
</select>
{#if kinds.length > 0}
  <select
    class="field"
    aria-label="Filter by type"
    value={scope.kinds[0] ?? ''}
    onchange={({ currentTarget }) => setParams({ type: currentTarget.value }, true)}
  >
    <option value="">All types</option>
    {#each kinds as kind (kind)}<option value={kind}>{KIND_NAMES[kind]}s</option>{/each}
  </select>
{/if}
{#if tags.length > 0}
  <select
    class="field"
    aria-label="Filter by tag"
    onchange={(event) => addTag(event.currentTarget)}
  >
    <option value="">Tags</option>
    {#each tags as { name, count } (name)}<option value={name}>{name} ({count})</option>{/each}
  </select>
{/if}
{#each new Set(scope.tags) as tag (tag)}
  <button
    class="chip accent"
    aria-label="Stop filtering by {tag}"
    onclick={() => setParams({ tag: scope.tags.filter((other) => other !== tag) }, true)}
  >
    <span class="ellipsis">{tag}</span><X size={12} />
  </button>
{/each}
