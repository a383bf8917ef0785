<!-- One suggestion. It becomes a note only in the words that a person has seen in the editor. -->
<script lang="ts">
  import type { Waiting } from '../../shared/suggestions';
  import Editor from '../memory/Editor.svelte';
  import Time from '../widgets/Time.svelte';

  interface Props {
    suggestion: Waiting;
    accept: (note: { content: string; tags?: string[] }) => Promise<void>;
    dismiss: () => unknown;
  }
  let { suggestion, accept, dismiss }: Props = $props();

  const KINDS = {
    correction: { name: 'Correction', tone: 'accent' },
    revert: { name: 'Revert', tone: 'bad' },
    attempt: { name: 'Abandoned attempt', tone: 'warn' },
    fix: { name: 'Fix', tone: 'good' },
  };
  const { kind, source, project, at, text, context } = $derived(suggestion);
  let editing = $state(false);
</script>

<article class="card stack" aria-label="{KINDS[kind].name}, {source}">
  <div class="row small">
    <span class="chip {KINDS[kind].tone}">{KINDS[kind].name}</span>
    <span class="muted grow ellipsis">{project} · {source.split(' of ')[0]}</span>
    <Time {at} />
  </div>
  {#if context}
    <p class="callout muted" dir="auto">
      {kind === 'revert' ? 'It undid' : 'In answer to'}: {context}
    </p>
  {/if}
  {#if editing}
    <Editor
      {text}
      isDraft
      save={({ content = text, tags }) => accept({ content, tags })}
      oncancel={() => (editing = false)}
    />
  {:else}
    <div class="text">
      {#each text.split('\n') as paragraph, place (place)}<p dir="auto">{paragraph}</p>{/each}
    </div>
    <div class="row">
      <button class="button" onclick={() => (editing = true)}>Make a note…</button>
      <button class="button ghost" onclick={dismiss}> Dismiss </button>
    </div>
  {/if}
</article>

<style>
  article {
    padding: 14px 16px;
    overflow-wrap: anywhere;
  }

  .chip {
    flex: none;
  }

  .callout {
    white-space: pre-line;
  }

  .text {
    display: grid;
    gap: 6px;
    line-height: 1.6;
  }
</style>
