<!-- The two statements side by side within their notes, with the words in which they differ marked. -->
<script lang="ts">
  import type { Question } from '../../features/review/questions';
  import { author } from '../../shared/format';
  import Context from '../text/Context.svelte';
  import Diff from '../text/Diff.svelte';
  import Time from '../widgets/Time.svelte';

  let { question }: { question: Question } = $props();

  const { older, newer } = $derived(question);
</script>

<div class="pair">
  {#each [['before', older] as const, ['after', newer] as const] as [side, end] (side)}
    {const mentions = $derived(end.mentions)}
    <article class="card stack">
      <div class="row small">
        <strong>{side === 'before' ? 'Older' : 'Newer'}</strong>
        <a class="link" href="/memory/{end.id}">#{end.id}</a>
        <span class="muted grow ellipsis">{author(end.agent)} · {end.project}</span>
        <Time at={end.createdAt} />
      </div>
      {#if end.before || end.after}
        <div class="note" dir="auto">
          {#if end.before}
            <p class="muted">
              <Context text={end.before.trimEnd()} {mentions} leads trails={false} />
            </p>
          {/if}
          <mark><Diff before={older.words} after={newer.words} {side} {mentions} inline /></mark>
          {#if end.after}
            <p class="muted">
              <Context text={end.after.trimStart()} {mentions} leads={false} trails />
            </p>
          {/if}
        </div>
      {:else}
        <Diff before={older.words} after={newer.words} {side} {mentions} />
      {/if}
    </article>
  {/each}
</div>

<style>
  .pair {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(min(260px, 100%), 1fr));
    gap: 12px;
    min-height: 150px;
  }

  article {
    padding: 14px 16px 18px;
    font-size: 15px;
    line-height: 1.6;
  }

  strong {
    font-weight: 600;
  }

  .note {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 6px;
  }

  p {
    font-size: 13px;
    white-space: pre-wrap;
    overflow-wrap: anywhere;
  }

  mark {
    margin-left: -17px;
    padding: 2px 0 2px 14px;
    border-left: 3px solid var(--accent);
    border-radius: 0;
    background: none;
  }
</style>
