<script lang="ts">
  import Inline from '../text/Inline.svelte';

  let { message }: { message: string | undefined } = $props();
</script>

{#if message}<p class="callout bad" role="alert"><Inline text={message} /></p>{/if}
