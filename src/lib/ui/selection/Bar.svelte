<!-- The keys that select, and while anything is selected, what can be done with it. -->
<script lang="ts">
  import X from '@lucide/svelte/icons/x';
  import type { Snippet } from 'svelte';
  import { focusRow, handleKeys, isForPage } from '../keys';
  import type { Selection } from './selection.svelte';

  interface Props {
    selection: Selection;
    /** The row that the keys act on. By default, the `data-key` around the focus or the pointer. */
    cursor?: () => string | undefined;
    /** Moves the cursor. */
    step?: (by: 1 | -1) => void;
    /** For a list with more rows than it shows: how many there are, and how to select them. */
    all?: { count: number; select: () => unknown };
    children: Snippet;
  }
  let { selection, cursor = focused, step = focusRow, all, children }: Props = $props();

  const total = $derived(all?.count ?? selection.shown().length);

  let height = $state(0);
  // The toast stays above it.
  $effect(() => {
    if (selection.size === 0) return;
    const { style } = document.documentElement;
    style.setProperty('--bar-height', `${height}px`);
    return () => style.removeProperty('--bar-height');
  });

  function focused(): string | undefined {
    const row =
      document.activeElement?.closest<HTMLElement>('[data-key]') ??
      document.querySelector<HTMLElement>('[data-key]:hover');
    return row?.dataset.key;
  }

  function selectAll(): void {
    if (all) all.select();
    else selection.add(selection.shown());
  }

  function toggle(): void {
    const key = cursor();
    if (key) selection.toggle(key);
  }

  function extend(by: 1 | -1): void {
    const from = cursor();
    step(by);
    const to = cursor();
    if (to) selection.extend(from ?? to, to);
  }

  function onkeydown(event: KeyboardEvent): void {
    if (selection.size === 0 && selection.shown().length === 0) return;
    if (event.key === 'a' && (event.metaKey || event.ctrlKey) && isForPage(event)) {
      event.preventDefault();
      selectAll();
    }
    const [down, up] = [() => extend(1), () => extend(-1)];
    handleKeys(event, {
      x: toggle,
      ...(event.shiftKey && { J: down, K: up, ArrowDown: down, ArrowUp: up }),
      ...(selection.size > 0 && { Escape: () => selection.clear() }),
    });
  }
</script>

<!-- The document hears a key before the window does, where the views' own keys are. -->
<svelte:document {onkeydown} />

<span class="unseen" role="status">
  {#if selection.size > 0}{selection.size} selected{/if}
</span>
{#if selection.size > 0}
  <div class="place" bind:clientHeight={height}>
    <div class="bar row wrap" role="group" aria-label="Selection">
      <span class="count row">
        <button
          class="button ghost icon"
          aria-label="Clear the selection"
          aria-keyshortcuts="Escape"
          onclick={() => selection.clear()}
        >
          <X size={15} />
        </button>
        <strong>{selection.size.toLocaleString('en')} selected</strong>
        {#if selection.size < total}
          <button class="button ghost" onclick={selectAll}>
            Select all {total.toLocaleString('en')}
          </button>
        {/if}
      </span>
      <span class="actions row wrap">{@render children()}</span>
    </div>
  </div>
{/if}

<style>
  .place {
    position: sticky;
    z-index: 5;
    bottom: 0;
    display: flex;
    justify-content: center;
    margin-top: auto;
    padding: 16px 8px;
    pointer-events: none;
  }

  .bar {
    justify-content: center;
    gap: 4px 12px;
    padding: 6px;
    border: 1px solid var(--line-strong);
    border-radius: 12px;
    background: var(--raised);
    box-shadow: var(--shadow);
    pointer-events: auto;
  }

  .count {
    gap: 2px;
  }

  strong {
    font-size: 13px;
    font-weight: 550;
    font-variant-numeric: tabular-nums;
  }

  .actions {
    justify-content: center;
    gap: 6px;
  }

  @media (pointer: coarse) {
    .bar :global(.button) {
      min-width: 40px;
      height: 40px;
    }
  }
</style>
