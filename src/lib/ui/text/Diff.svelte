<!-- What changed from one text to the next, word by word: both sides in one, or one of them. -->
<script lang="ts">
  import { editsOf } from '../../text/combine';
  import Context from './Context.svelte';
  import type { Mentions } from './inline';
  import Inline from './Inline.svelte';

  interface Props {
    before: string;
    after: string;
    side?: 'before' | 'after';
    mentions?: Mentions;
    /** It stands where a paragraph cannot. */
    inline?: boolean;
  }
  let { before, after, side, mentions = {}, inline = false }: Props = $props();

  const edits = $derived(editsOf(before, after));
</script>

{#snippet kept(place: number)}
  <Context
    text={before.slice(edits[place - 1]?.end ?? 0, edits[place]?.start)}
    {mentions}
    leads={place < edits.length}
    trails={place > 0}
  />
{/snippet}

<svelte:element this={inline ? 'span' : 'p'} class="diff" dir={inline ? undefined : 'auto'}>
  {#each edits as { start, end, text }, place (place)}
    {@render kept(place)}{#if end > start && side !== 'after'}<del class={{ side }}>
        <Inline text={before.slice(start, end)} {mentions} />
      </del>{/if}{#if text && side !== 'before'}<ins>
        <Inline {text} {mentions} />
      </ins>{/if}
  {/each}{@render kept(edits.length)}
</svelte:element>

<style>
  .diff {
    white-space: pre-wrap;
    overflow-wrap: anywhere;
  }

  .side {
    text-decoration: none;
  }

  del + ins {
    margin-left: 0.2em;
  }
</style>
