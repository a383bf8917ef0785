<script lang="ts">
  import { app } from '$lib/ui/app.svelte';
  import { listFromUrl } from '$lib/ui/list/filter';
  import Toolbar from '$lib/ui/list/Toolbar.svelte';
  import List from '$lib/ui/memory/List.svelte';
  import FirstRun from '$lib/ui/shell/FirstRun.svelte';
  import View from '$lib/ui/shell/View.svelte';
  import Plus from '@lucide/svelte/icons/plus';
</script>

<View title="Memories">
  {#snippet actions()}
    <button class="button primary" onclick={() => (app.composing = 'note')}>
      <Plus size={15} />New memory
    </button>
  {/snippet}
  {#snippet toolbar()}<Toolbar search="Search by meaning or keyword" />{/snippet}
  <List args={listFromUrl()}>
    {#snippet empty()}<FirstRun />{/snippet}
  </List>
</View>
