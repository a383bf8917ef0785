<!-- A live list that grows as it is scrolled, keeps its place, and whose rows can be selected. -->
<script lang="ts">
  import { beforeNavigate } from '$app/navigation';
  import { page } from '$app/state';
  import ArrowUp from '@lucide/svelte/icons/arrow-up';
  import { tick, untrack, type Snippet } from 'svelte';
  import { on } from 'svelte/events';
  import type { Card } from '../../features/views/cards';
  import Actions from '../bulk/Actions.svelte';
  import DriftNote from '../list/DriftNote.svelte';
  import { Feed, type ListArguments } from '../list/feed.svelte';
  import { isNarrowed } from '../list/filter';
  import { Matches } from '../list/matches.svelte';
  import NoMatch from '../list/NoMatch.svelte';
  import { cursorIn, focusAgain, goBackTo, keepPlace, scrollerOf, takePlace } from '../list/place';
  import Bar from '../selection/Bar.svelte';
  import { Selection } from '../selection/selection.svelte';
  import { setParams } from '../url';
  import More from '../widgets/More.svelte';
  import Problem from '../widgets/Problem.svelte';
  import Row from './Row.svelte';

  interface Props {
    args: ListArguments;
    /** For a list that is empty without any filter. */
    empty: Snippet;
    lead?: Snippet<[Card]>;
    actions?: Snippet<[Card]>;
  }
  let { args, empty, lead, actions }: Props = $props();

  let place = takePlace(page.url);
  let root: HTMLElement;
  let scrolled = $state(Boolean(place?.scrollTop));
  let pointed = $state(false);

  const selection: Selection = new Selection(() => shown);
  const hold = $derived({ scrolled, still: pointed || selection.size > 0 });
  const feed = new Feed(
    () => args,
    () => hold,
    place,
  );
  const shown = $derived(feed.rows.flatMap(({ card, gone }) => (gone ? [] : card.uid)));
  const matches = new Matches(feed, selection);
  const { value: answer, answered, failure } = $derived(feed.live);
  const isSearch = $derived(Boolean(answered?.query) && args.state !== 'trash');

  beforeNavigate(({ from, to }) => {
    if (from && from.url.pathname !== to?.url.pathname)
      keepPlace(from.url, root, { limit: feed.limit, top: feed.top, selected: selection.keys });
  });

  let subject = untrack(() => feed.subject);
  $effect.pre(() => {
    const gone = feed.rows.flatMap(({ card, gone }) => (gone ? card.uid : []));
    if (answer) untrack(() => void afterAnswer(gone));
  });

  async function afterAnswer(gone: string[]): Promise<void> {
    const cursor = cursorIn(root);
    const isNew = subject !== feed.subject;
    subject = feed.subject;
    selection.remove(gone);
    if (isNew) selection.clear();
    if (isNew || feed.rows.length === 0) pointed = false;
    await tick();
    if (!root?.isConnected) return;
    if (isNew) scrollerOf(root).scrollTop = 0;
    else if (place && feed.rows.length > 0) {
      goBackTo(root, place);
      selection.add(place.selected);
      scrolled = scrollerOf(root).scrollTop > 0;
      place = undefined;
    } else if (cursor && document.activeElement === document.body) focusAgain(root, cursor);
  }

  function watchScroll(element: Element): () => void {
    const scroller = scrollerOf(element);
    return on(scroller, 'scroll', () => (scrolled = scroller.scrollTop > 0), { passive: true });
  }

  function showArrivals(): void {
    scrollerOf(root).scrollTop = 0;
    feed.catchUp(true);
  }
</script>

<svelte:window onblur={() => (pointed = false)} />

<div class="list" bind:this={root} {@attach watchScroll}>
  <div class="arrivals">
    {#if feed.waiting > 0}
      <button class="button primary" onclick={showArrivals}>
        <ArrowUp size={14} />{feed.waiting.toLocaleString('en')} new
      </button>
    {/if}
  </div>
  {#if failure}
    <div class="column"><Problem message={failure.message} /></div>
  {:else if answer && feed.subject}
    {#if answer.warning}<p class="callout warn">{answer.warning}</p>{/if}
    {#if args.ids}<DriftNote />{/if}
    {#if feed.rows.length > 0}
      <ul
        aria-label="Memories"
        data-query={answered?.query}
        onpointermove={({ pointerType }) => (pointed = pointerType !== 'touch')}
        onpointerleave={() => (pointed = false)}
      >
        {#each feed.rows as { card, gone } (card.uid)}
          <Row {card} {gone} {selection} {lead} {actions} />
        {/each}
      </ul>
      {#if answer.more && !isSearch}
        <More onmore={() => feed.loadMore()} />
      {:else if answer.more}
        <button class="button ghost more" onclick={() => feed.loadMore()}>Show more matches</button>
      {:else if isSearch && !args.weak}
        <button class="button ghost more" onclick={() => setParams({ weak: 1 })}>
          Show weaker matches
        </button>
      {/if}
    {:else if answer.cards.length === 0 && (answered?.query || isNarrowed())}
      <div data-query={answered?.query}><NoMatch weaker={isSearch} /></div>
    {:else if answer.cards.length === 0}
      {@render empty()}
    {/if}
  {/if}
  <Bar {selection} all={{ count: matches.count ?? 0, select: () => matches.select() }}>
    <Actions {selection} {args} cards={feed.rows.map(({ card }) => card)} />
  </Bar>
</div>

<style>
  .list {
    display: flex;
    flex-direction: column;
    min-height: 100%;
  }

  .list > :global(.empty) {
    width: 100%;
  }

  /* It takes no room, so that nothing moves when it appears. */
  .arrivals {
    position: sticky;
    z-index: 5;
    top: 0;
    display: flex;
    justify-content: center;
    height: 0;
  }

  .arrivals button {
    margin-top: 6px;
    border-radius: 15px;
    box-shadow: var(--shadow);
  }

  p {
    margin: 10px var(--gutter);
  }

  .more {
    margin: 12px auto;
  }
</style>
