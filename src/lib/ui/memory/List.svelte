<!-- A live list that grows as it is scrolled. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import type { ArgumentsOf } from '../../api';
  import type { Card } from '../../features/views/cards';
  import { Live } from '../live.svelte';
  import More from '../widgets/More.svelte';
  import Problem from '../widgets/Problem.svelte';
  import Row from './Row.svelte';

  interface Props {
    args: Omit<ArgumentsOf<'app_list'>, 'limit'>;
    empty: Snippet;
    lead?: Snippet<[Card]>;
    actions?: Snippet<[Card]>;
  }
  let { args, empty, lead, actions }: Props = $props();

  const PAGE = 50;
  const HITS = 20;

  // Other arguments start again from one page.
  let limit = $derived(args.query ? HITS : PAGE);
  const list = new Live('app_list', () => ({ ...args, limit }));
</script>

{#if list.failure}
  <div class="column"><Problem message={list.failure.message} /></div>
{:else if list.value}
  {#if list.value.warning}<p class="callout warn">{list.value.warning}</p>{/if}
  {#if list.value.cards.length === 0}
    {@render empty()}
  {:else}
    <ul aria-label="Memories" data-query={list.answered?.query}>
      {#each list.value.cards as card (card.id)}
        <Row {card} {lead} {actions} />
      {/each}
    </ul>
    {#if list.value.more && args.query}
      <button class="button ghost" onclick={() => (limit += PAGE)}>Show weaker matches</button>
    {:else if list.value.more}
      <More onmore={() => (limit += PAGE)} />
    {/if}
  {/if}
{/if}

<style>
  p {
    margin: 10px var(--gutter);
  }

  button {
    display: flex;
    margin: 12px auto;
  }
</style>
