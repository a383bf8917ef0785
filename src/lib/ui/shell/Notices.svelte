<script lang="ts">
  import { app } from '../app.svelte';
  import { bytes } from '../../shared/format';
  import { sample } from '../sample/sample.svelte';
  import { problemsOf } from '../status';
  import Inline from '../text/Inline.svelte';
  import { updates } from '../updates.svelte';

  const problems = $derived(problemsOf(app.state));
  const { standalone, models } = $derived(app.state);
  const judge = $derived(models.find(({ role }) => role === 'judge'));

  const wantsJudge = $derived(standalone && judge?.state === 'absent' && app.overview?.unjudged);
  let declined = $state(false);
</script>

{#if updates.updating}
  <p role="status">Updating to the hub’s version…</p>
{:else if problems.length > 0}
  <div role="alert">
    {#each problems as { tone, text } (text)}<p class={tone}><Inline {text} /></p>{/each}
  </div>
{:else if updates.waiting}
  <p class="row" role="status">
    <span class="grow">A new version of Memora is ready.</span>
    <button class="button slim" onclick={() => updates.apply()}>Reload</button>
  </p>
{/if}

{#if judge && wantsJudge && !declined}
  <p class="row wrap" role="status">
    <span class="grow">
      Facts are waiting for the judge, which finds duplicates, updates and contradictions.
    </span>
    <button class="button ghost slim" onclick={() => (declined = true)}>Not now</button>
    <button class="button slim" onclick={() => app.engine.model('fetch', judge.id)}>
      Download it ({bytes(judge.bytes)})
    </button>
  </p>
{/if}
{#if sample.progress !== undefined}
  <p class="row" role="status">
    Absorbing the sample story, fact by fact…
    <progress class="grow" aria-label="Sample" value={sample.progress}></progress>
  </p>
{/if}

<style>
  p {
    padding: 7px var(--gutter);
    border-bottom: 1px solid var(--line);
    background: var(--sunken);
    color: var(--muted);
    font-size: 12.5px;
    overflow-wrap: anywhere;
  }

  p :global(code) {
    color: var(--text);
  }

  .bad {
    background: var(--bad-soft);
    color: var(--bad);
  }
</style>
