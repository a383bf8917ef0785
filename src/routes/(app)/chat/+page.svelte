<script lang="ts">
  import { goto } from '$app/navigation';
  import Chat from '$lib/ui/chat/Chat.svelte';
  import Conversations from '$lib/ui/chat/Conversations.svelte';
  import View from '$lib/ui/shell/View.svelte';
  import { hrefWith } from '$lib/ui/url';
</script>

<View title="Chat">
  {#snippet actions()}<Conversations />{/snippet}
  <Chat onfocus={(node) => goto(hrefWith({ node, chat: 1 }).replace('/chat', '/graph'))} />
</View>
