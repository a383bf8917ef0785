<script lang="ts">
  import { count, shortDate } from '../../shared/format';

  let { days }: { days: { at: number; count: number }[] } = $props();

  const most = $derived(Math.max(1, ...days.map((day) => day.count)));
  const total = $derived(days.reduce((sum, day) => sum + day.count, 0));
  const summary = $derived(`${count(total, 'memory', 'memories')} in ${days.length} days`);
</script>

<section class="card" aria-label="Written by day">
  <div class="row">
    <h2 class="heading grow">Written by day</h2>
    <span class="number">{summary}</span>
  </div>
  <div class="columns" role="img" aria-label="{summary}, at most {most} on one day">
    {#each days as day (day.at)}
      <span title="{shortDate(day.at)}: {day.count}">
        <span class={{ some: day.count > 0 }} style:height="{(100 * day.count) / most}%"></span>
      </span>
    {/each}
  </div>
  <div class="row number"><span class="grow">{shortDate(days[0]!.at)}</span>Today</div>
</section>

<style>
  section {
    grid-column: 1 / -1;
    padding: 14px 16px;
  }

  .columns {
    display: flex;
    gap: min(3px, 0.4cqw);
    height: 120px;
    margin: 14px 0 6px;
  }

  .columns > span {
    display: flex;
    flex: 1;
    align-items: end;
  }

  .columns > span:hover {
    background: var(--hover);
  }

  span span {
    flex: 1;
    min-height: 2px;
    border-radius: 2px;
    background: var(--line);
  }

  span .some {
    background: var(--note);
  }
</style>
