<script lang="ts">
  import MessageSquare from '@lucide/svelte/icons/message-square';
  import { param, setParams } from '../url';

  const shown = $derived(Boolean(param('chat')));
</script>

<button
  class="button icon"
  aria-label="Chat"
  aria-pressed={shown}
  onclick={() => setParams({ chat: shown ? undefined : 1 })}
>
  <MessageSquare size={15} />
</button>
