<script lang="ts">
  import { goto } from '$app/navigation';
  import type { Snippet } from 'svelte';
  import type { Card } from '../../features/views/cards';
  import { gist } from '../text/inline';
  import Inline from '../text/Inline.svelte';
  import Time from '../widgets/Time.svelte';
  import KindIcon from './KindIcon.svelte';

  interface Props {
    card: Card;
    /** In place of the icon. */
    lead?: Snippet<[Card]>;
    actions?: Snippet<[Card]>;
  }
  let { card, lead, actions }: Props = $props();

  const href = $derived(`/${card.kind === 'document' ? 'documents' : 'memory'}/${card.id}`);
  // The icon says what these tags do.
  const tags = $derived(
    card.tags.filter((tag) => !card.work || !/(^|\/)(todos|issues)$/.test(tag)),
  );

  const SHOWN_TAGS = 2;
  const urgent = $derived(/^(critical|high|major)$/.test(card.work?.rank ?? ''));

  // The text holds links of its own, so the row cannot be one. The keyboard has the number.
  function open({ target }: MouseEvent): void {
    if (!(target as Element).closest('a, button, input') && !getSelection()?.toString())
      void goto(href);
  }
</script>

<!-- svelte-ignore a11y_click_events_have_key_events, a11y_no_noninteractive_element_interactions -->
<li onclick={open}>
  <span class="lead row">
    {#if lead}{@render lead(card)}{:else}<KindIcon
        kind={card.kind}
        hollow={card.work?.closed}
      />{/if}
    <a class="number" {href} data-row>#{card.id}</a>
  </span>
  <p class={['clamp', { muted: card.work?.closed }]} dir="auto">
    <Inline text={gist(card.text)} mentions={card.mentions} />
  </p>
  <span class="meta row">
    {#if card.contradicted_by}
      <a class="chip bad" href="/review?memory={card.id}">Contradicted</a>
    {:else if card.possibly_replaced_by}
      <a class="chip warn" href="/review?memory={card.id}">Possibly replaced</a>
    {/if}
    {#if card.work?.closed}
      <span class="chip">{card.work.reason === 'not_planned' ? 'not planned' : 'done'}</span>
    {:else if card.work?.rank}
      <span class={['chip', { warn: urgent }]}>{card.work.rank}</span>
    {/if}
    {#if card.pinned}
      <span class="chip">pinned</span>
    {:else if card.note === 'rule' || card.note === 'rejection'}
      <span class="chip">{card.note}</span>
    {/if}
    {#if card.branch}
      <span class="chip" title="Learnt on this branch">
        <span class="ellipsis">on {card.branch}</span>
      </span>
    {/if}
    {#if card.document}
      <span class="chip"><span class="ellipsis">{card.document}</span></span>
    {/if}
    {#each tags.slice(0, SHOWN_TAGS) as tag (tag)}
      <a class="chip" href="/?tag={encodeURIComponent(tag)}"><span class="ellipsis">{tag}</span></a>
    {/each}
    {#if tags.length > SHOWN_TAGS}
      <span class="number">+{tags.length - SHOWN_TAGS}</span>
    {/if}
    <span class="project number ellipsis">{card.project}</span>
    <span class="time"><Time at={card.createdAt} /></span>
    {@render actions?.(card)}
  </span>
</li>

<style>
  li {
    display: grid;
    grid-template-columns: minmax(62px, auto) minmax(40%, 1fr) auto;
    align-items: start;
    gap: 2px 10px;
    padding: var(--row-padding, 10px) var(--gutter);
    border-bottom: 1px solid var(--line);
    line-height: 22px;
    cursor: pointer;
  }

  li:hover {
    background: var(--hover);
  }

  li:has([data-row]:focus-visible) {
    background: var(--accent-soft);
    box-shadow: inset 2px 0 var(--accent);
  }

  [data-row] {
    outline: 0;
    scroll-margin: 60px;
  }

  .meta {
    gap: 6px;
    min-width: 0;
    height: 22px;
  }

  .project {
    max-width: 130px;
    margin-left: 6px;
    font-variant-numeric: normal;
  }

  .time {
    min-width: 44px;
    text-align: right;
  }

  @container view (max-width: 720px) {
    li {
      grid-template-columns: auto 1fr;
    }

    p {
      --lines: 3;
      grid-area: 2 / 1 / 3 / 3;
    }

    .meta {
      justify-content: end;
    }

    .time {
      min-width: 0;
    }
  }
</style>
