<script lang="ts">
  import type { TimelineEvent } from '$lib/features/views/timeline';
  import type { Action } from '$lib/model/actions';
  import { app } from '$lib/ui/app.svelte';
  import { author, dayName } from '$lib/shared/format';
  import { Live } from '$lib/ui/live.svelte';
  import View from '$lib/ui/shell/View.svelte';
  import { ACTION_STYLES } from '$lib/ui/timeline/actions';
  import Event from '$lib/ui/timeline/Event.svelte';
  import { param } from '$lib/ui/url';
  import Empty from '$lib/ui/widgets/Empty.svelte';
  import Filter from '$lib/ui/widgets/Filter.svelte';
  import More from '$lib/ui/widgets/More.svelte';
  import Problem from '$lib/ui/widgets/Problem.svelte';
  import History from '@lucide/svelte/icons/history';

  const PAGE = 50;
  const ACTIONS = Object.keys(ACTION_STYLES) as Action[];

  const filters = $derived({
    project: param('project'),
    agent: param('agent'),
    actions: ACTIONS.filter((action) => action === param('action')),
  });
  // Other filters start again from one page.
  let limit = $derived(filters && PAGE);
  const timeline = new Live('app_timeline', () => ({ ...filters, limit }));

  const days = $derived.by(() => {
    const all: { name: string; events: TimelineEvent[] }[] = [];
    for (const event of timeline.value?.events ?? []) {
      const name = dayName(event.at);
      if (all.at(-1)?.name !== name) all.push({ name, events: [] });
      all.at(-1)!.events.push(event);
    }
    return all;
  });
</script>

<View title="Timeline">
  {#snippet toolbar()}
    <Filter name="action" options={ACTIONS.map((action) => [action, ACTION_STYLES[action].name])} />
    <Filter name="project" options={app.overview?.projects.map(({ name }) => [name, name])} />
    <Filter name="agent" options={app.overview?.agents.map((name) => [name, author(name)])} />
  {/snippet}
  {#each days as { name, events } (name)}
    <section>
      <h2 class="heading">{name}</h2>
      <ul>
        {#each events as event (event.id)}<Event {event} />{/each}
      </ul>
    </section>
  {/each}
  {#if timeline.failure}
    <div class="column"><Problem message={timeline.failure.message} /></div>
  {:else if timeline.value?.more}
    <More onmore={() => (limit += PAGE)} />
  {:else if timeline.value && days.length === 0}
    <Empty icon={History} title="Nothing has happened here">
      Every write is listed here, with what the judge made of it and a way to undo it.
    </Empty>
  {/if}
</View>

<style>
  h2 {
    position: sticky;
    top: 0;
    padding: 7px var(--gutter);
    border-bottom: 1px solid var(--line);
    background: var(--sunken);
  }
</style>
