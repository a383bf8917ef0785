<script lang="ts">
  import { app } from '../app.svelte';
  import { Live } from '../live.svelte';

  let { uid, onresume }: { uid: string; onresume: () => void } = $props();

  const stored = new Live('app_draft', () => ({ key: uid }));

  async function discard(): Promise<void> {
    if (await app.attempt('app_keep_draft', { key: uid })) stored.value = { draft: undefined };
  }
</script>

{#if stored.value?.draft}
  <p class="callout row">
    <span class="grow">You have an unsaved draft of this memory.</span>
    <button class="button ghost slim" onclick={discard}>Discard</button>
    <button class="button slim" onclick={onresume}>Continue</button>
  </p>
{/if}
