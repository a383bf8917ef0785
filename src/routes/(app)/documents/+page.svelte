<script lang="ts">
  import List from '$lib/ui/memory/List.svelte';
  import View from '$lib/ui/shell/View.svelte';
  import { param, scopeFromUrl } from '$lib/ui/url';
  import Empty from '$lib/ui/widgets/Empty.svelte';
  import Filters from '$lib/ui/widgets/Filters.svelte';
  import SearchBox from '$lib/ui/widgets/SearchBox.svelte';
  import FileText from '@lucide/svelte/icons/file-text';

  const query = $derived(param('q')?.trim() || undefined);
</script>

<View title="Documents">
  {#snippet actions()}<a class="button" href="/transfer">Add documents</a>{/snippet}
  {#snippet toolbar()}
    <SearchBox label="Search inside documents" />
    <Filters kinds={[]} />
  {/snippet}
  <List args={{ ...scopeFromUrl(), kinds: query ? ['document', 'fragment'] : ['document'], query }}>
    {#snippet empty()}
      <Empty icon={FileText} title="No documents here">
        Drop a Markdown file on this page, or have an agent store one. It is kept whole, and each of
        its parts can be found by itself.
      </Empty>
    {/snippet}
  </List>
</View>
