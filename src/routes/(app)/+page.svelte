<script lang="ts">
  import { app } from '$lib/ui/app.svelte';
  import List from '$lib/ui/memory/List.svelte';
  import FirstRun from '$lib/ui/shell/FirstRun.svelte';
  import View from '$lib/ui/shell/View.svelte';
  import { isFiltered, param, scopeFromUrl } from '$lib/ui/url';
  import Empty from '$lib/ui/widgets/Empty.svelte';
  import Filters from '$lib/ui/widgets/Filters.svelte';
  import SearchBox from '$lib/ui/widgets/SearchBox.svelte';
  import Plus from '@lucide/svelte/icons/plus';
  import Search from '@lucide/svelte/icons/search';

  const scope = $derived(scopeFromUrl());
  const query = $derived(param('q')?.trim() || undefined);
</script>

<View title="Memories">
  {#snippet actions()}
    <button class="button primary" onclick={() => (app.composing = 'note')}>
      <Plus size={15} />New memory
    </button>
  {/snippet}
  {#snippet toolbar()}
    <SearchBox label="Search by meaning or keyword" />
    <Filters />
  {/snippet}
  <List args={{ ...scope, query }}>
    {#snippet empty()}
      {#if query || isFiltered(scope)}
        <Empty icon={Search} title="Nothing matches">
          <a class="button" href="/">Clear the search and filters</a>
        </Empty>
      {:else}
        <FirstRun />
      {/if}
    {/snippet}
  </List>
</View>
