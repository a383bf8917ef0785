<script lang="ts">
  import type { Action } from '$lib/model/actions';
  import type { AppKind } from '$lib/model/kinds';
  import { DAY_MS } from '$lib/shared/time';
  import { app } from '$lib/ui/app.svelte';
  import Bars from '$lib/ui/charts/Bars.svelte';
  import Days from '$lib/ui/charts/Days.svelte';
  import { author, midnight } from '$lib/shared/format';
  import { Live } from '$lib/ui/live.svelte';
  import { KIND_NAMES } from '$lib/ui/memory/kinds';
  import View from '$lib/ui/shell/View.svelte';
  import { firstLine } from '$lib/ui/text/inline';
  import { ACTION_STYLES } from '$lib/ui/timeline/actions';
  import Problem from '$lib/ui/widgets/Problem.svelte';

  const DAYS = 60;
  const firstDay = midnight(Date.now()) - (DAYS - 1) * DAY_MS;

  const live = new Live('app_statistics', () => ({ first_day: firstDay }));
  const stats = $derived(live.value);
  const { overview } = $derived(app);

  const days = $derived(
    Array.from({ length: DAYS }, (_, index) => ({
      // Noon is the same day on either side of a change of the clocks.
      at: firstDay + (index + 0.5) * DAY_MS,
      count: stats?.days.find(({ day }) => day === index)?.count ?? 0,
    })),
  );
  const linked = (tally: { name: string; count: number }[], prefix: string) =>
    tally.map((bar) => ({ ...bar, href: prefix + encodeURIComponent(bar.name) }));
</script>

<View title="Statistics">
  <div class="column">
    <Problem message={live.failure?.message} />
    {#if stats && overview}
      {const totals = $derived({
        'Current memories': overview.memories,
        'Replaced versions': stats.superseded,
        'To review': overview.review,
        'Open work': overview.work,
      })}
      <dl>
        {#each Object.entries(totals) as [name, total] (name)}
          <div class="card">
            <dt class="heading">{name}</dt>
            <dd>{total.toLocaleString('en')}</dd>
          </div>
        {/each}
      </dl>
      <div class="charts">
        <Days {days} />
        <Bars
          title="What became of absorbed facts"
          bars={linked(stats.absorbs, '/timeline?action=').map((bar) => {
            const { name, tone } = ACTION_STYLES[bar.name as Action];
            return { ...bar, name, colour: tone };
          })}
        />
        <Bars
          title="Types"
          bars={linked(stats.kinds, '/?type=').map((bar) => ({
            ...bar,
            name: `${KIND_NAMES[bar.name as AppKind]}s`,
            colour: bar.name,
          }))}
        />
        <Bars title="Projects" bars={linked(overview.projects, '/?project=')} />
        <Bars
          title="Written by"
          bars={linked(stats.agents, '/timeline?agent=').map((bar) => ({
            ...bar,
            name: author(bar.name),
          }))}
        />
        <Bars title="Tags" bars={linked(overview.tags, '/?tag=')} />
        <Bars
          title="Most linked"
          bars={stats.connected.map(({ card, links }) => ({
            name: firstLine(card.text),
            count: links,
            href: `/graph?node=${card.id}`,
          }))}
        />
      </div>
    {/if}
  </div>
</View>

<style>
  .column {
    max-width: 1000px;
  }

  dl,
  .charts {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(min(360px, 100%), 1fr));
    gap: 12px;
  }

  dl {
    grid-template-columns: repeat(auto-fit, minmax(150px, 1fr));
    margin-bottom: 12px;
  }

  dl div {
    padding: 12px 16px;
  }

  dd {
    font-size: 26px;
    font-weight: 600;
    letter-spacing: -0.02em;
  }
</style>
