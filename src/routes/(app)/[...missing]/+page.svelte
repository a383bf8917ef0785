<script lang="ts">
  import View from '$lib/ui/shell/View.svelte';
  import Empty from '$lib/ui/widgets/Empty.svelte';
  import SearchX from '@lucide/svelte/icons/search-x';
</script>

<View title="Not found">
  <Empty icon={SearchX} title="There is no such page">
    <a class="button" href="/">All memories</a>
  </Empty>
</View>
