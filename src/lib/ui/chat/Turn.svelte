<script lang="ts">
  import type { Turn } from '../../model/conversation';
  import Inline from '../text/Inline.svelte';
  import Markdown from '../text/Markdown.svelte';
  import Problem from '../widgets/Problem.svelte';
  import Choices from './Choices.svelte';
  import Proposal from './Proposal.svelte';
  import Sources from './Sources.svelte';

  let { turn, open }: { turn: Turn; open: boolean } = $props();

  // Only a number that the model was shown becomes a link.
  const mentions = $derived(Object.fromEntries(turn.sources.map(({ id }) => [id, id])));
  const cites = $derived(turn.sources.some(({ id }) => new RegExp(`#${id}\\b`).test(turn.text)));
</script>

<article class="stack">
  {#if turn.erased}
    <p class="muted small">This exchange was erased, with a memory that it spoke of.</p>
  {:else}
    <p class="message"><span class="unseen">You: </span>{turn.message}</p>
    {#if turn.model && turn.text}
      <Markdown text={turn.text} {mentions} />
    {:else if turn.text}
      <p><Inline text={turn.text} /></p>
    {:else if open && !turn.change}
      <p class="muted">{turn.sources.length > 0 ? 'Reading…' : 'Looking…'}</p>
    {/if}
    <Problem message={turn.problem} />
    {#each turn.notices as notice, index (index)}<p class="callout warn">{notice}</p>{/each}
    {#if turn.choices}<Choices {turn} choices={turn.choices} />{/if}
    {#if turn.change}<Proposal {turn} change={turn.change} />{/if}
    {#if turn.sources.length > 0}<Sources sources={turn.sources} brief={Boolean(turn.model)} />{/if}
    {#if turn.model && turn.text && !open}
      <p class="muted small">
        Written by {turn.model}{cites
          ? '.'
          : ', which cited nothing. Check it against the sources.'}
      </p>
    {/if}
  {/if}
</article>

<style>
  article {
    gap: 10px;
  }

  .message {
    position: relative;
    align-self: end;
    max-width: 85%;
    max-height: 240px;
    padding: 7px 12px;
    overflow: auto;
    border-radius: 12px;
    background: var(--accent-soft);
    white-space: pre-wrap;
    overflow-wrap: anywhere;
  }
</style>
