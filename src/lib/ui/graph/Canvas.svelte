<script lang="ts">
  import Maximize from '@lucide/svelte/icons/maximize';
  import Minus from '@lucide/svelte/icons/minus';
  import Plus from '@lucide/svelte/icons/plus';
  import { onMount, tick } from 'svelte';
  import type { Graph } from '../../features/views/graph-types';
  import { count } from '../../shared/format';
  import { handleKeys } from '../keys';
  import { theme } from '../theme.svelte';
  import { Scene, type SceneEvents } from './scene';

  interface Props {
    graph: Graph | undefined;
    /** Another value means other memories, which are laid out anew. */
    subject: string;
    chosen: number | undefined;
    hits: number[];
    /** Whether a list floats over it. */
    listing: boolean;
    events: SceneEvents;
  }
  let { graph, subject, chosen, hits, listing, events }: Props = $props();

  const ZOOM_STEP = 1.4;
  let container: HTMLElement;
  let scene = $state.raw<Scene>();
  let drawn = $state<string>();
  let shownSubject: string | undefined;

  onMount(() => {
    scene = new Scene(container, events, () => [
      ...container.parentElement!.querySelectorAll('.card'),
    ]);
    return () => scene?.destroy();
  });

  $effect(() => {
    if (!scene || !graph) return;
    scene.show(graph, subject !== shownSubject);
    shownSubject = subject;
    drawn = `Graph of ${count(graph.total, 'memory', 'memories')}`;
  });

  $effect(() => scene?.mark(chosen, hits));

  $effect(() => {
    void listing;
    scene?.relabel();
  });

  $effect(() => {
    void theme.dark;
    // The page takes the theme in an effect of its own.
    void tick().then(() => scene?.restyle());
  });

  const zoomIn = () => scene?.zoom(ZOOM_STEP);
  const zoomOut = () => scene?.zoom(1 / ZOOM_STEP);
  const fit = () => scene?.fit();
</script>

<svelte:window
  onkeydown={(e) => handleKeys(e, { '+': zoomIn, '=': zoomIn, '-': zoomOut, f: fit })}
/>

<!-- With this id present, Cytoscape adds no style element, which the page's policy would refuse. -->
<template id="__________cytoscape_stylesheet"></template>
<div class="canvas" bind:this={container} role="img" aria-label={drawn ?? 'Graph'}></div>
<div class="card zoom">
  <button class="button ghost icon" aria-label="Zoom in" data-repeats onclick={zoomIn}>
    <Plus size={15} />
  </button>
  <button class="button ghost icon" aria-label="Zoom out" data-repeats onclick={zoomOut}>
    <Minus size={15} />
  </button>
  <button class="button ghost icon" aria-label="Fit" onclick={fit}><Maximize size={14} /></button>
</div>

<style>
  .canvas {
    position: absolute;
    inset: 0;
  }

  .zoom {
    position: absolute;
    top: 12px;
    right: 12px;
    display: grid;
    padding: 2px;
  }
</style>
