<script lang="ts">
  import { goto } from '$app/navigation';
  import { app } from '$lib/ui/app.svelte';
  import Chat from '$lib/ui/chat/Chat.svelte';
  import Conversations from '$lib/ui/chat/Conversations.svelte';
  import View from '$lib/ui/shell/View.svelte';
  import { hrefWith } from '$lib/ui/url';
  import Filter from '$lib/ui/widgets/Filter.svelte';

  const projects = $derived(app.overview?.projects ?? []);
</script>

<View title="Chat">
  {#snippet actions()}
    {#if projects.length > 1}<Filter
        name="project"
        options={projects.map(({ name }) => [name, name])}
      />{/if}
    <Conversations />
  {/snippet}
  <Chat onfocus={(node) => goto(hrefWith({ node, chat: 1 }).replace('/chat', '/graph'))} />
</View>
