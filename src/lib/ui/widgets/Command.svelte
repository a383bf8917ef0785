<!-- A line for the terminal, with a button that copies it. -->
<script lang="ts">
  import Copy from '@lucide/svelte/icons/copy';
  import { toasts } from '../toasts.svelte';

  let { text }: { text: string } = $props();

  function copy(): void {
    navigator.clipboard.writeText(text).then(
      () => toasts.say('Copied'),
      () => toasts.fail('The browser refused to copy. Select the text instead.'),
    );
  }
</script>

<div class="row">
  <pre class="grow">{text}</pre>
  <button class="button ghost icon" aria-label="Copy" onclick={copy}><Copy size={15} /></button>
</div>

<style>
  div {
    align-items: start;
    padding: 4px 4px 4px 12px;
    border: 1px solid var(--line);
    border-radius: var(--radius);
    background: var(--sunken);
    color: var(--text);
    text-align: left;
  }

  pre {
    margin: 6px 0;
    white-space: pre-wrap;
    overflow-wrap: anywhere;
  }
</style>
