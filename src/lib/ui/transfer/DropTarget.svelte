<!-- A file that is dropped anywhere on the app goes to the preview of an import. -->
<script lang="ts">
  import { goto } from '$app/navigation';
  import { messageOf } from '../../shared/errors';
  import { toasts } from '../toasts.svelte';
  import { dropped } from './dropped';

  let over = $state(false);
  const hasFiles = ({ dataTransfer }: DragEvent) => dataTransfer?.types.includes('Files');

  function ondragover(event: DragEvent): void {
    if (!hasFiles(event)) return;
    event.preventDefault();
    over = true;
  }

  async function ondrop(event: DragEvent): Promise<void> {
    if (!hasFiles(event)) return;
    event.preventDefault();
    over = false;
    try {
      const files = await dropped(event.dataTransfer!);
      const { importer } = await import('./importer.svelte');
      await importer.choose(files);
      await goto('/transfer');
    } catch (error) {
      toasts.fail(`That could not be read: ${messageOf(error)}`);
    }
  }
</script>

<svelte:window {ondragover} {ondrop} ondragleave={(event) => (over &&= !!event.relatedTarget)} />

{#if over}<div>Drop to preview an import</div>{/if}

<style>
  div {
    position: fixed;
    z-index: 40;
    inset: 8px;
    display: grid;
    place-items: center;
    border: 2px dashed var(--accent);
    border-radius: 12px;
    background: color-mix(in srgb, var(--surface) 88%, transparent);
    color: var(--accent);
    font-size: 18px;
    font-weight: 600;
    pointer-events: none;
  }
</style>
