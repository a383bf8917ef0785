<!-- Text around what matters. The middle of a long stretch is folded away. -->
<script lang="ts">
  import { count } from '../../shared/format';
  import type { Mentions } from './inline';
  import Inline from './Inline.svelte';

  interface Props {
    text: string;
    mentions: Mentions;
    /** Whether what matters comes after it, before it, or both. */
    leads: boolean;
    trails: boolean;
  }
  let { text, mentions, leads, trails }: Props = $props();

  const SHOWN_CHARS = 140;
  const LEAST_FOLDED = 160;

  let opened = $state<string>();
  /** The next space, or for a script without any the next whole character. */
  const edge = (at: number): number =>
    at + text.slice(at, at + 30).search(/\s|(?![\udc00-\udfff]).?$/);
  const from = $derived(trails || !leads ? edge(SHOWN_CHARS) : 0);
  const to = $derived(leads ? edge(Math.max(0, text.length - SHOWN_CHARS)) : text.length);
</script>

{#if to - from < LEAST_FOLDED || opened === text}<Inline {text} {mentions} />{:else}<Inline
    text={text.slice(0, from)}
    {mentions}
  /><button type="button" class="chip" onclick={() => (opened = text)}>
    Show {count(to - from, 'more character')}
  </button><Inline text={text.slice(to)} {mentions} />{/if}

<style>
  button {
    max-width: none;
    margin: 0 0.3em;
  }
</style>
