<script lang="ts">
  import { EDGE_TYPES, type EdgeType } from '$lib/model/edges';
  import ChatPanel from '$lib/ui/chat/ChatPanel.svelte';
  import ChatToggle from '$lib/ui/chat/ChatToggle.svelte';
  import { count } from '$lib/shared/format';
  import Canvas from '$lib/ui/graph/Canvas.svelte';
  import Legend from '$lib/ui/graph/Legend.svelte';
  import Outline from '$lib/ui/graph/Outline.svelte';
  import Panel from '$lib/ui/graph/Panel.svelte';
  import type { SceneEvents } from '$lib/ui/graph/scene';
  import TimeSlider from '$lib/ui/graph/TimeSlider.svelte';
  import { handleKeys } from '$lib/ui/keys';
  import { Live } from '$lib/ui/live.svelte';
  import Sample from '$lib/ui/sample/Sample.svelte';
  import View from '$lib/ui/shell/View.svelte';
  import { hrefWith, isFiltered, param, params, scopeFromUrl, setParams } from '$lib/ui/url';
  import Empty from '$lib/ui/widgets/Empty.svelte';
  import Filters from '$lib/ui/widgets/Filters.svelte';
  import Problem from '$lib/ui/widgets/Problem.svelte';
  import SearchBox from '$lib/ui/widgets/SearchBox.svelte';
  import List from '@lucide/svelte/icons/list';
  import Waypoints from '@lucide/svelte/icons/waypoints';

  const HITS = 5;

  const scope = $derived(scopeFromUrl());
  const query = $derived(param('q')?.trim());
  const chosen = $derived(Number(param('node')) || undefined);
  const hidden = $derived(EDGE_TYPES.filter((type) => params('hide').includes(type)));
  const expanded = $derived(params('unfold').map(Number).filter(Boolean));
  const superseded = $derived(param('superseded') !== undefined);
  const at = $derived(param('at'));
  let listing = $state(false);
  let horizon: number | undefined;

  const search = new Live('app_list', () =>
    query ? { ...scope, query, as_of: at, limit: HITS } : null,
  );
  const hits = $derived(search.value?.cards.map(({ id }) => id) ?? []);
  const live = new Live('app_graph', () => ({
    ...scope,
    as_of: at,
    superseded,
    without_edges: hidden,
    expanded,
    open: param('open'),
    focus: chosen ?? (param('open') ? undefined : hits[0]),
    hits,
    horizon,
  }));
  const graph = $derived(live.value);
  $effect(() => {
    horizon ??= graph?.horizon;
  });

  const subject = $derived(
    JSON.stringify([live.answered?.project, live.answered?.tags, live.answered?.kinds]),
  );
  const here = $derived(graph?.path.at(-1) ?? '');
  const crumbs = $derived(graph?.clusters.filter(({ id }) => graph.path.includes(id)) ?? []);

  const toggled = <T,>(all: T[], one: T): string[] =>
    (all.includes(one) ? all.filter((other) => other !== one) : [...all, one]).map(String);
  const events: SceneEvents = {
    select: (id) => (id || chosen) && setParams({ node: id ?? undefined, open: here }, true),
    open: (open) => setParams({ open, node: undefined }, true),
    toggleFragments: (id) => setParams({ unfold: toggled(expanded, id) }),
  };
  const toggleEdges = (type: EdgeType) => setParams({ hide: toggled(hidden, type) });

  function onkeydown(event: KeyboardEvent): void {
    handleKeys(event, {
      l: () => (listing = !listing),
      Escape: () => (chosen ? events.select(null) : here && events.open(crumbs.at(-2)?.id ?? '/')),
    });
  }
</script>

<svelte:window {onkeydown} />

<View title="Graph">
  {#snippet actions()}
    {#if graph}<span class="number total">{count(graph.total, 'memory', 'memories')}</span>{/if}
    <button
      class="button"
      aria-pressed={superseded}
      onclick={() => setParams({ superseded: superseded ? undefined : 1 })}
    >
      Earlier versions
    </button>
    <button
      class="button icon"
      aria-label="Show as a list"
      aria-pressed={listing}
      onclick={() => (listing = !listing)}
    >
      <List size={15} />
    </button>
    <ChatToggle />
  {/snippet}
  {#snippet toolbar()}
    <SearchBox label="Find in the graph" resets={['node', 'open']} />
    <Filters />
  {/snippet}
  <div class="split">
    <div class="main">
      <div class="stage">
        <Canvas {graph} {subject} {chosen} {hits} listing={listing || !!search.value} {events} />
        <div class="over stack">
          <Problem message={live.failure?.message ?? search.failure?.message} />
          {#if at && live.failure}
            <a class="button" href={hrefWith({ at: undefined })}>Show today</a>
          {/if}
          {#if crumbs.length > 0}
            <nav class="card row wrap small" aria-label="Open clusters">
              <a class="link" href={hrefWith({ open: '/', node: undefined })}>All</a>
              {#each crumbs as { id, label } (id)}
                <span class="muted" aria-hidden="true">/</span>
                <a class={{ link: id !== here }} href={hrefWith({ open: id, node: undefined })}>
                  {label}
                </a>
              {/each}
            </nav>
          {/if}
          {#if search.value}
            <Outline clusters={[]} memories={search.value.cards} {chosen} {events} />
          {:else if listing && graph}
            {const clusters = $derived(graph.clusters.filter(({ parent }) => parent === here))}
            <Outline {clusters} memories={graph.nodes} {chosen} {events} />
          {/if}
        </div>
        {#if graph?.total === 0}
          <div class="nothing">
            {#if isFiltered(scope) || at}
              <Empty icon={Waypoints} title="Nothing matches">
                <a class="button" href="/graph">Show everything</a>
              </Empty>
            {:else}
              <Empty icon={Waypoints} title="The graph is empty">
                Memories appear here as agents write them, linked to what they replace, contradict
                or relate to.
                <Sample />
              </Empty>
            {/if}
          </div>
        {/if}
      </div>
      {#if graph?.since !== null}<Legend {hidden} ontoggle={toggleEdges} />{/if}
      {#if graph?.since}<TimeSlider since={graph.since} shown={graph.at} />{/if}
    </div>
    {#if chosen}
      {const fragments = $derived(graph?.nodes.find(({ id }) => id === chosen)?.fragments)}
      <Panel id={chosen} {at} {fragments} expanded={expanded.includes(chosen)} {events} />
    {/if}
    <ChatPanel />
  </div>
</View>

<style>
  .split {
    display: flex;
    height: 100%;
  }

  .main {
    display: grid;
    flex: 1;
    grid-template: minmax(0, 1fr) / minmax(0, 1fr);
    min-width: 0;
    min-height: 0;
  }

  .stage {
    position: relative;
    overflow: hidden;
    border-bottom: 1px solid var(--line);
  }

  .over {
    position: absolute;
    inset: 12px 60px 12px 12px;
    align-items: start;
    gap: 8px;
    pointer-events: none;
  }

  .over > .button {
    pointer-events: auto;
  }

  nav {
    gap: 2px 6px;
    padding: 6px 12px;
    pointer-events: auto;
  }

  .nothing {
    position: absolute;
    inset: 0;
    background: var(--surface);
  }

  @media (max-width: 480px) {
    .total {
      display: none;
    }
  }

  @container view (max-width: 720px) {
    .split {
      flex-direction: column;
    }

    .over {
      bottom: 62%;
    }
  }
</style>
