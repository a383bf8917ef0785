<script lang="ts">
  interface Props {
    title: string;
    bars: { name: string; count: number; href: string; colour?: string }[];
  }
  let { title, bars }: Props = $props();

  const SHOWN = 8;
  const most = $derived(Math.max(...bars.map(({ count }) => count)));
</script>

<section class="card" aria-label={title}>
  <h2 class="heading">{title}</h2>
  <ul>
    {#each bars.slice(0, SHOWN) as { name, count, href, colour = 'note' } (href)}
      <li>
        <a class="row" {href}>
          <span class="bar" style:width="{(100 * count) / most}%" style:color="var(--{colour})"
          ></span>
          <span class="grow ellipsis">{name}</span>
          <span class="count">{count.toLocaleString('en')}</span>
        </a>
      </li>
    {:else}
      <li class="muted">None yet.</li>
    {/each}
  </ul>
</section>

<style>
  section {
    padding: 14px 16px;
  }

  ul {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 4px;
    margin-top: 10px;
    font-size: 13px;
  }

  a {
    position: relative;
    height: 26px;
    padding: 0 8px;
  }

  .bar {
    position: absolute;
    inset: 0 auto 0 0;
    border-radius: 5px;
    background: currentColor;
    opacity: 0.16;
  }

  a:hover .bar {
    opacity: 0.26;
  }

  .count {
    font-variant-numeric: tabular-nums;
  }
</style>
