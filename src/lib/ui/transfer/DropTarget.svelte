<!-- A file that is dropped anywhere on the app goes to the preview of an import. -->
<script lang="ts">
  import { goto } from '$app/navigation';
  import { untrack } from 'svelte';
  import type { Picked } from '../../protocol/files/picked';
  import { messageOf } from '../../shared/errors';
  import { app } from '../app.svelte';
  import { toasts } from '../toasts.svelte';
  import { dropped } from './dropped';

  let over = $state(false);
  /** What was dropped before the store was open. */
  let waiting = $state.raw<Picked[]>();
  const fail = (error: unknown) => toasts.fail(`That could not be read: ${messageOf(error)}`);
  const hasFiles = ({ dataTransfer }: DragEvent) => dataTransfer?.types.includes('Files');

  function ondragover(event: DragEvent): void {
    if (!hasFiles(event)) return;
    event.preventDefault();
    over = true;
  }

  function ondrop(event: DragEvent): void {
    if (!hasFiles(event)) return;
    event.preventDefault();
    over = false;
    dropped(event.dataTransfer!).then((files) => (waiting = files), fail);
  }

  async function preview(files: Picked[]): Promise<void> {
    waiting = undefined;
    const { importer } = await import('./importer.svelte');
    await importer.choose(files);
    await goto('/transfer');
  }

  $effect(() => {
    const files = app.usable && waiting;
    if (files) untrack(() => preview(files)).catch(fail);
  });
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
