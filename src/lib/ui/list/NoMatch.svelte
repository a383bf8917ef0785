<script lang="ts">
  import Search from '@lucide/svelte/icons/search';
  import { hrefWith, param } from '../url';
  import Empty from '../widgets/Empty.svelte';
  import { FILTERS } from './filter';

  /** Whether a search by meaning found hits that were too weak to show. */
  let { weaker }: { weaker: boolean } = $props();
</script>

<Empty icon={Search} title="No match">
  <div class="row wrap">
    {#if weaker && !param('weak')}
      <a class="button" href={hrefWith({ weak: 1 })} data-sveltekit-replacestate>
        Show the nearest anyway
      </a>
    {/if}
    <a class="button" href={hrefWith(Object.fromEntries(FILTERS.map((name) => [name, ''])))}>
      Clear the search and filters
    </a>
  </div>
</Empty>

<style>
  div {
    justify-content: center;
    margin-top: 6px;
  }
</style>
