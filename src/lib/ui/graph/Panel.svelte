<!-- The chosen memory, beside the graph. -->
<script lang="ts">
  import Expand from '@lucide/svelte/icons/maximize-2';
  import X from '@lucide/svelte/icons/x';
  import { count } from '../../shared/format';
  import { Live } from '../live.svelte';
  import Detail from '../memory/Detail.svelte';
  import { hrefWith } from '../url';
  import Problem from '../widgets/Problem.svelte';
  import Past from './Past.svelte';
  import type { SceneEvents } from './scene';

  interface Props {
    id: number;
    /** The time that the graph shows, unless that is the present. */
    at: string | undefined;
    fragments: number | undefined;
    expanded: boolean;
    events: SceneEvents;
  }
  let { id, at, fragments, expanded, events }: Props = $props();

  const detail = new Live('app_memory', () => (at ? null : { memory_id: id }));
</script>

<section aria-label="Chosen memory">
  <div class="row bar">
    <h2 class="grow">#{id}</h2>
    {#if fragments}
      <button class="button slim" onclick={() => events.toggleFragments(id)}>
        {expanded ? 'Hide' : 'Show'}
        {count(fragments, 'fragment')}
      </button>
    {/if}
    <a class="button ghost icon" href="/memory/{id}" aria-label="Open #{id}">
      <Expand size={14} />
    </a>
    <button class="button ghost icon" aria-label="Close" onclick={() => events.select(null)}>
      <X size={16} />
    </button>
  </div>
  <Problem message={detail.failure?.message} />
  {#if at}
    <Past {id} {at} />
  {:else if detail.value}
    {#key detail.value.uid}
      <Detail memory={detail.value} hrefOf={(node) => hrefWith({ node })} />
    {/key}
  {/if}
</section>

<style>
  section {
    flex: none;
    width: 380px;
    overflow-y: auto;
    border-left: 1px solid var(--line);
  }

  .bar {
    position: sticky;
    z-index: 1;
    top: 0;
    gap: 2px;
    padding: 8px 8px 0 var(--gutter);
    background: var(--surface);
  }

  @container view (max-width: 720px) {
    section {
      width: auto;
      height: 50%;
      border-top: 1px solid var(--line);
      border-left: 0;
    }
  }
</style>
