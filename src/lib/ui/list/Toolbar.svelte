<!-- The search and all filters of a list. -->
<script lang="ts">
  import ListFilter from '@lucide/svelte/icons/list-filter';
  import X from '@lucide/svelte/icons/x';
  import type { AppKind } from '../../model/kinds';
  import { NOTE_NAMES } from '../memory/kinds';
  import { param, setParams } from '../url';
  import Filter from '../widgets/Filter.svelte';
  import Filters from '../widgets/Filters.svelte';
  import SearchBox from '../widgets/SearchBox.svelte';
  import { facetOf, FACETS, type Facet } from './filter';

  let { search, kinds }: { search: string; kinds?: AppKind[] } = $props();
  let picking = $state(false);
</script>

<SearchBox label={search} resets={['weak']} />
<Filters {kinds}>
  {#if !kinds || param('kind')}<Filter name="kind" options={Object.entries(NOTE_NAMES)} />{/if}
</Filters>
{#each Object.entries(FACETS) as [facet, { name, any }] (facet)}
  {const value = $derived(facetOf(facet as Facet))}
  {const label = $derived(value === '*' ? any : `${name}: ${value}`)}
  {#if value}
    <button
      class="chip accent"
      title={label}
      aria-label="Stop filtering by {label}"
      onclick={() => setParams({ [facet]: undefined }, true)}
    >
      <span class="ellipsis">{label}</span><X size={12} />
    </button>
  {/if}
{/each}
<button class="button" aria-haspopup="dialog" onclick={() => (picking = true)}>
  <ListFilter size={14} />Filter
</button>

{#if picking}
  {#await import('./FacetPicker.svelte') then { default: FacetPicker }}
    <FacetPicker onclose={() => (picking = false)} />
  {/await}
{/if}
