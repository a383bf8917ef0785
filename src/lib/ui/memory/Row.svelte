<script lang="ts">
  import { goto } from '$app/navigation';
  import type { Snippet } from 'svelte';
  import type { Card } from '../../features/views/cards';
  import Marks from '../list/Marks.svelte';
  import Origin from '../list/Origin.svelte';
  import type { ListRow } from '../list/rows';
  import Checkbox from '../selection/Checkbox.svelte';
  import type { Selection } from '../selection/selection.svelte';
  import { gist } from '../text/inline';
  import Inline from '../text/Inline.svelte';
  import Time from '../widgets/Time.svelte';
  import KindIcon from './KindIcon.svelte';

  interface Props extends ListRow {
    selection: Selection;
    /** In place of the icon. */
    lead?: Snippet<[Card]>;
    actions?: Snippet<[Card]>;
  }
  let { card, gone, selection, lead, actions }: Props = $props();
  let link: HTMLElement;

  const href = $derived(`/${card.kind === 'document' ? 'documents' : 'memory'}/${card.id}`);
  const selects = ({ shiftKey, metaKey, ctrlKey }: MouseEvent): boolean =>
    !gone && (shiftKey || metaKey || ctrlKey || selection.size > 0);

  // The text holds links of its own, so the row cannot be one. The keyboard has the number.
  function onclick(event: MouseEvent): void {
    if ((event.target as Element).closest('a, button, input') || getSelection()?.toString()) return;
    link.focus({ preventScroll: true });
    if (selects(event)) selection.toggle(card.uid, event.shiftKey);
    else void goto(href);
  }

  /** Shift would select the text up to here. */
  function onmousedown(event: MouseEvent): void {
    if (!event.shiftKey) return;
    event.preventDefault();
    getSelection()?.removeAllRanges();
  }
</script>

<!-- svelte-ignore a11y_click_events_have_key_events, a11y_no_noninteractive_element_interactions -->
<li
  class={{ gone, selected: selection.has(card.uid) }}
  data-key={gone ? undefined : card.uid}
  title={gone ? 'This has just left the list' : undefined}
  {onclick}
  {onmousedown}
>
  <span class="lead row">
    <span class="select row"><Checkbox {selection} key={card.uid} label="#{card.id}" /></span>
    {#if lead}{@render lead(card)}{:else}<KindIcon
        kind={card.kind}
        hollow={card.work?.closed}
      />{/if}
    <a bind:this={link} class="number" {href} data-row>#{card.id}</a>
  </span>
  <div class="text">
    <p class={['clamp', { muted: gone || card.work?.closed }]} dir="auto">
      <Inline text={gist(card.text)} mentions={card.mentions} />
    </p>
    <Origin {card} />
  </div>
  <span class="meta row">
    <Marks {card} />
    <span class="project number ellipsis">{card.project}</span>
    <span class="time"><Time at={card.createdAt} /></span>
    {@render actions?.(card)}
  </span>
</li>

<style>
  li {
    display: grid;
    grid-template-columns: minmax(90px, auto) minmax(40%, 1fr) auto;
    align-items: start;
    gap: 2px 10px;
    padding: var(--row-padding, 10px) var(--gutter);
    border-bottom: 1px solid var(--line);
    line-height: 22px;
    cursor: pointer;
  }

  @media (hover: hover) {
    li:hover {
      background: var(--hover);
    }
  }

  li:has([data-row]:focus-visible) {
    background: var(--hover);
    box-shadow: inset 3px 0 var(--accent);
  }

  li.selected.selected {
    --line: light-dark(#dddbee, #383850);
    background: var(--accent-soft);
  }

  .gone p {
    text-decoration: line-through;
  }

  .gone .select {
    visibility: hidden;
  }

  .select {
    margin-right: 4px;
  }

  .lead {
    height: 22px;
  }

  .text {
    min-width: 0;
  }

  [data-row] {
    outline: 0;
    scroll-margin: 60px 0 130px;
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

    .text {
      --lines: 3;
      grid-area: 2 / 1 / 3 / 3;
    }

    .meta {
      justify-content: end;
    }

    .time {
      flex: none;
      min-width: 0;
    }

    /* Beside buttons there is no room for them. */
    .meta:has(:global(button)) :global(.chip) {
      display: none;
    }
  }
</style>
