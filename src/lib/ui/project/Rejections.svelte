<script lang="ts">
  import type { Card } from '../../features/views/cards';
  import type { Home } from '../../features/views/home';
  import { gist } from '../text/inline';
  import Inline from '../text/Inline.svelte';
  import Time from '../widgets/Time.svelte';
  import Item from './Item.svelte';
  import Section from './Section.svelte';

  interface Props {
    rejections: Home['rejections'];
    onmore: () => void;
    onoutdate: (card: Card) => void;
  }
  let { rejections, onmore, onoutdate }: Props = $props();
</script>

<Section
  title="Rejected approaches"
  part={rejections}
  none="None. What an agent has tried and given up is listed here, with the reason."
  {onmore}
>
  {#each rejections.items as card (card.uid)}
    <Item {card}>
      {#each card.attempts as { tried, why }, place (place)}
        <p dir="auto"><Inline text={gist(tried)} mentions={card.mentions} /></p>
        {#if why}
          <p class="muted why" dir="auto">
            <span class="unseen">Why: </span><Inline text={gist(why)} mentions={card.mentions} />
          </p>
        {/if}
      {:else}
        <p dir="auto"><Inline text={gist(card.text)} mentions={card.mentions} /></p>
      {/each}
      {#snippet marks()}<Time at={card.createdAt} />{/snippet}
      {#snippet actions()}
        {#if card.note}
          <button class="button ghost slim" onclick={() => onoutdate(card)}>
            Outdated…<span class="unseen"> #{card.id}</span>
          </button>
        {/if}
      {/snippet}
    </Item>
  {/each}
</Section>

<style>
  .why {
    padding-inline-start: 10px;
    border-inline-start: 2px solid var(--line-strong);
  }
</style>
