<script lang="ts">
  import { listFromUrl } from '$lib/ui/list/filter';
  import Toolbar from '$lib/ui/list/Toolbar.svelte';
  import List from '$lib/ui/memory/List.svelte';
  import View from '$lib/ui/shell/View.svelte';
  import Empty from '$lib/ui/widgets/Empty.svelte';
  import FileText from '@lucide/svelte/icons/file-text';

  const filter = $derived(listFromUrl());
</script>

<View title="Documents">
  {#snippet actions()}<a class="button" href="/transfer">Add documents</a>{/snippet}
  {#snippet toolbar()}
    <Toolbar search="Search inside documents" kinds={[]} />
  {/snippet}
  <List args={{ ...filter, kinds: filter.query ? ['document', 'fragment'] : ['document'] }}>
    {#snippet empty()}
      <Empty icon={FileText} title="No documents here">
        Drop a Markdown file on this page, or have an agent store one. It is kept whole, and each of
        its parts can be found by itself.
      </Empty>
    {/snippet}
  </List>
</View>
