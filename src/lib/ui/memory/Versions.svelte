<!-- The chain and its edits, newest first, each against the text before it. -->
<script lang="ts">
  import { goto } from '$app/navigation';
  import type { Saved } from '../../features/memories/rewrite';
  import type { Version } from '../../features/views/detail';
  import { app } from '../app.svelte';
  import { author, dateTime, words } from '../../shared/format';
  import Diff from '../text/Diff.svelte';
  import Inline from '../text/Inline.svelte';
  import { toasts } from '../toasts.svelte';
  import Choice from '../widgets/Choice.svelte';

  let { versions }: { versions: Version[] } = $props();

  let mode = $state<'text' | 'changes'>('changes');
  const current = $derived(versions.findLast(({ state }) => state === 'current'));

  /** The old text becomes an edit of the current version, so that the chain loses nothing. */
  async function restore({ text }: Version, { uid, text: replaced }: Version): Promise<void> {
    const saved = await write(uid, replaced, text);
    if (!saved) return;
    toasts.say(`#${saved.id} has this text again.`, () => write(uid, saved.content, replaced));
    await goto(`/memory/${saved.id}`);
  }

  async function write(uid: string, from: string, content: string): Promise<Saved | undefined> {
    const base = { uid, content: from, tags: [], current: true };
    const result = await app.attempt('app_edit', { base, content });
    if (!result || 'saved' in result) return result?.saved;
    toasts.fail(`#${result.conflict.id} has just changed, so its text stays. Look at it again.`);
  }
</script>

<section class="stack" aria-label="History">
  <div class="row">
    <h2 class="heading grow">History</h2>
    <Choice
      label="Show"
      options={{ changes: 'Changes', text: 'Texts' }}
      value={mode}
      onchange={(value) => (mode = value)}
    />
  </div>
  <ol>
    {#each [...versions.entries()].reverse() as [index, version] (index)}
      {const before = $derived(versions[index - 1])}
      <li class={{ current: version.state === 'current' }}>
        <div class="row wrap small">
          <a class="link" href="/memory/{version.id}">#{version.id}</a>
          <span class={['chip', { good: version.state === 'current' }]}>
            {version.state === 'edited' ? 'Before an edit' : words(version.state)}
          </span>
          <span class="muted grow">{author(version.agent)} · {dateTime(version.at)}</span>
          {#if current && version.text !== current.text}
            <button class="button slim" onclick={() => restore(version, current)}>
              Use this text
            </button>
          {/if}
        </div>
        {#if before && mode === 'changes'}
          <Diff before={before.text} after={version.text} mentions={version.mentions} />
        {:else}
          <p class="clamp" dir="auto"><Inline text={version.text} mentions={version.mentions} /></p>
        {/if}
      </li>
    {/each}
  </ol>
</section>

<style>
  li {
    position: relative;
    display: grid;
    gap: 4px;
    margin-left: 4px;
    padding: 0 0 20px 20px;
  }

  li::before,
  li:not(:last-child)::after {
    position: absolute;
    content: '';
  }

  li::before {
    top: 7px;
    left: -4px;
    width: 9px;
    height: 9px;
    border: 2px solid var(--line-strong);
    border-radius: 50%;
  }

  li::after {
    top: 20px;
    bottom: -3px;
    left: 0;
    border-left: 1px solid var(--line-strong);
  }

  .current::before {
    border-color: var(--todo);
    background: var(--todo);
  }

  .grow {
    min-width: max-content;
  }

  p {
    --lines: 8;
    white-space: pre-wrap;
  }
</style>
