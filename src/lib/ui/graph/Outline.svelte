<!-- The graph as a list: the hits of a search, and the way in for keyboards and screen readers. -->
<script lang="ts">
  import type { GraphCluster } from '../../features/views/graph-types';
  import KindIcon from '../memory/KindIcon.svelte';
  import type { AppKind } from '../../model/kinds';
  import { firstLine } from '../text/inline';
  import type { SceneEvents } from './scene';

  interface Props {
    clusters: GraphCluster[];
    memories: { id: number; kind: AppKind; text: string }[];
    chosen: number | undefined;
    events: SceneEvents;
  }
  let { clusters, memories, chosen, events }: Props = $props();
</script>

<ul class="card" aria-label="In the graph">
  {#each clusters as { id, label, count } (id)}
    <li>
      <button class="row" data-row onclick={() => events.open(id)}>
        <span class="grow ellipsis">{label}</span>
        <span class="number">{count.toLocaleString('en')}</span>
      </button>
    </li>
  {/each}
  {#each memories as { id, kind, text } (id)}
    <li>
      <button class="row" data-row aria-current={id === chosen} onclick={() => events.select(id)}>
        <KindIcon {kind} /><span class="grow ellipsis">{firstLine(text)}</span>
        <span class="number">#{id}</span>
      </button>
    </li>
  {:else}
    {#if clusters.length === 0}<li class="muted none">Nothing matches.</li>{/if}
  {/each}
</ul>

<style>
  ul {
    width: 290px;
    max-width: 100%;
    padding: 4px;
    overflow-y: auto;
    font-size: 13px;
    pointer-events: auto;
  }

  button,
  .none {
    width: 100%;
    padding: 5px 8px;
    border-radius: 6px;
    outline-offset: -2px;
  }

  button:hover,
  [aria-current='true'] {
    background: var(--pressed);
  }
</style>
