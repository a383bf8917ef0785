<!-- A memory's text, in which a person can outdate statements and bring them back. -->
<script lang="ts">
  import Strikethrough from '@lucide/svelte/icons/strikethrough';
  import type { Snippet } from 'svelte';
  import type { MemoryDetail } from '../../features/views/detail';
  import type { Quote } from '../../model/lineage';
  import { refTo } from '../../shared/calls';
  import { app } from '../app.svelte';
  import { handleKeys } from '../keys';
  import { undoDecisions } from '../review/verdicts';
  import Markdown from '../text/Markdown.svelte';
  import { touchedBy } from '../text/rendered';
  import { toasts } from '../toasts.svelte';
  import Outdate from './Outdate.svelte';
  import { liveParts, quotesOf } from './quotes';

  interface Props {
    memory: MemoryDetail;
    changeable: boolean;
    /** What follows the text. It is given the button that outdates. */
    children: Snippet<[Snippet]>;
  }
  let { memory, changeable, children }: Props = $props();

  const mayOutdate = $derived(changeable && memory.note && !memory.superseded_by);
  let root: HTMLElement;
  let selected = $state.raw<{ range: Range; left: number; top: number }>();
  let choice = $state.raw<{ statements: Quote[]; chosen: Quote[] }>();

  function onselectionchange(): void {
    const selection = getSelection();
    const range =
      selection?.isCollapsed === false ? selection.getRangeAt(0).cloneRange() : undefined;
    if (!mayOutdate || !range?.intersectsNode(root.firstElementChild!))
      return (selected = undefined);
    const [words, frame] = [range.getBoundingClientRect(), root.getBoundingClientRect()];
    const top = Math.min(words.bottom, frame.bottom) - frame.top;
    selected = { range, top, left: Math.max(0, words.left - frame.left) };
  }

  function open(): void {
    const all = quotesOf(memory);
    const touched = selected ? touchedBy(selected.range, root.firstElementChild!, all) : [];
    const statements = liveParts(memory, all);
    choice = {
      statements,
      chosen: statements.length === 1 ? statements : liveParts(memory, touched),
    };
  }

  async function bringBack({ text }: Quote): Promise<void> {
    const result = await app.attempt('memory_review', { holds: [{ id: refTo(memory), text }] });
    if (result)
      toasts.say('That statement holds again.', () => undoDecisions([result.decision_id!]));
  }
</script>

<svelte:document {onselectionchange} />
<svelte:window onkeydown={(event) => mayOutdate && handleKeys(event, { o: open })} />

{#snippet outdate()}
  {#if mayOutdate}
    <button class="button ghost slim" aria-keyshortcuts="O" onclick={open}>
      <Strikethrough size={13} />Outdate a statement
    </button>
  {/if}
{/snippet}

<div class="text" bind:this={root}>
  <Markdown
    text={memory.text}
    mentions={memory.mentions}
    outdated={memory.outdated}
    bringBack={changeable ? bringBack : undefined}
  />
  {#if selected && !choice}
    <!-- A press would end the selection before the click. -->
    <button
      class="button floating"
      style:top="{selected.top}px"
      style:left="min({selected.left}px, 100% - 110px)"
      onmousedown={(event) => event.preventDefault()}
      onclick={open}
    >
      <Strikethrough size={14} />Outdate
    </button>
  {/if}
</div>
{@render children(outdate)}
{#if choice}<Outdate {memory} {...choice} onclose={() => (choice = undefined)} />{/if}

<style>
  .text {
    position: relative;
  }

  .floating {
    position: absolute;
    z-index: 2;
    margin-top: 6px;
    box-shadow: var(--shadow);
    user-select: none;
  }

  /* Clear of the handles of the selection. */
  @media (pointer: coarse) {
    .floating {
      height: 40px;
      margin-top: 28px;
    }
  }
</style>
