<!-- What changed from one text to the next, word by word: both sides in one, or one of them. -->
<script lang="ts">
  import { diffArrays } from 'diff';
  import type { Mentions } from './inline';
  import Inline from './Inline.svelte';

  interface Props {
    before: string;
    after: string;
    side?: 'before' | 'after';
    mentions?: Mentions;
  }
  let { before, after, side, mentions = {} }: Props = $props();

  const TIMEOUT_MS = 200;
  // It knows the words of scripts that put no space between them.
  const segmenter = new Intl.Segmenter(undefined, { granularity: 'word' });
  // `#42` is one word, so that it stays a link.
  const wordsOf = (text: string): string[] =>
    text
      .split(/((?<![\w&])#\d+\b)/)
      .flatMap((part, index) =>
        index % 2 ? part : Array.from(segmenter.segment(part), ({ segment }) => segment),
      );

  /** Runs of kept text and of changes. A lone space between two changes does not part them. */
  const runs = $derived.by(() => {
    const changes = diffArrays(wordsOf(before), wordsOf(after), { timeout: TIMEOUT_MS });
    if (!changes) return [{ removed: before, added: after, kept: '' }];
    const all = [{ removed: '', added: '', kept: '' }];
    for (const [index, { value, added, removed }] of changes.entries()) {
      const text = value.join('');
      const bridge = text === ' ' && index > 0 && index < changes.length - 1 && !added && !removed;
      const run = all.at(-1)!;
      if (removed || bridge) run.removed += text;
      if (added || bridge) run.added += text;
      if (added || removed || bridge) continue;
      run.kept = text;
      all.push({ removed: '', added: '', kept: '' });
    }
    return all;
  });
</script>

<p dir="auto">
  {#each runs as { removed, added, kept }, index (index)}
    {#if removed && side !== 'after'}<del class={{ side }}>
        <Inline text={removed} {mentions} />
      </del>{/if}{#if added && side !== 'before'}<ins>
        <Inline text={added} {mentions} />
      </ins>{/if}<Inline text={kept} {mentions} />
  {/each}
</p>

<style>
  p {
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
