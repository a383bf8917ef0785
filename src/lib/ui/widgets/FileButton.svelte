<script lang="ts">
  import type { Snippet } from 'svelte';

  interface Props {
    class?: string;
    accept?: string;
    folder?: boolean;
    onfiles: (files: File[]) => unknown;
    children: Snippet;
  }
  let { class: variant, accept, folder, onfiles, children }: Props = $props();
  let input: HTMLInputElement;

  function onchange(): void {
    const files = [...(input.files ?? [])];
    // So that choosing the same file again is a change too.
    input.value = '';
    if (files.length > 0) onfiles(files);
  }
</script>

<button class={['button', variant]} onclick={() => input.click()}>{@render children()}</button>
<input bind:this={input} type="file" hidden multiple {accept} webkitdirectory={folder} {onchange} />
