<!-- Edits the project, type and tags of the address. -->
<script lang="ts">
  import X from '@lucide/svelte/icons/x';
  import type { Snippet } from 'svelte';
  import type { AppKind } from '../../model/kinds';
  import { app } from '../app.svelte';
  import { KIND_NAMES } from '../memory/kinds';
  import { scopeFromUrl, setParams } from '../url';
  import Filter from './Filter.svelte';

  interface Props {
    kinds?: AppKind[];
    /** More fields, before the tags. */
    children?: Snippet;
  }
  let { kinds = ['note', 'todo', 'issue', 'document'], children }: Props = $props();

  const scope = $derived(scopeFromUrl());
  const tags = $derived(app.overview?.tags.filter(({ name }) => !scope.tags.includes(name)) ?? []);

  function addTag(select: HTMLSelectElement): void {
    void setParams({ tag: [...scope.tags, select.value] }, true);
    select.value = '';
  }
</script>

<Filter name="project" options={app.overview?.projects.map(({ name }) => [name, name])} />
{#if kinds.length > 0}
  <Filter name="type" options={kinds.map((kind) => [kind, `${KIND_NAMES[kind]}s`])} />
{/if}
{@render children?.()}
<!-- There from the start, or it would push the others from under the pointer. -->
<select
  disabled={tags.length === 0}
  class="field"
  aria-label="Filter by tag"
  onchange={(event) => addTag(event.currentTarget)}
>
  <option value="">Tags</option>
  {#each tags as { name, count } (name)}<option value={name}>{name} ({count})</option>{/each}
</select>
{#each new Set(scope.tags) as tag (tag)}
  <button
    class="chip accent"
    aria-label="Stop filtering by {tag}"
    onclick={() => setParams({ tag: scope.tags.filter((other) => other !== tag) }, true)}
  >
    <span class="ellipsis">{tag}</span><X size={12} />
  </button>
{/each}
