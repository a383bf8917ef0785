<!-- Which model answers, and where the text goes. -->
<script lang="ts">
  import { language } from './language.svelte';
  import { isRemote } from '../../protocol/endpoint';
  import { percent } from '../../shared/format';
  import Dialog from '../widgets/Dialog.svelte';
  import Dot from '../widgets/Dot.svelte';
  import Problem from '../widgets/Problem.svelte';
  import ModelChoice from './ModelChoice.svelte';

  const { model, loading, endpoint, problem } = $derived(language);
  let choosing = $state(false);
</script>

{#if !choosing}<Problem message={problem} />{/if}
<div class="row small muted">
  <Dot tone={loading ? 'busy' : model ? 'good' : 'quiet'} />
  <span class="grow">
    {#if loading}
      Loading {loading.choice.name}, {percent(loading.share)}
    {:else if endpoint && isRemote(endpoint.url)}
      <strong>
        Messages and matching memories leave this machine, for {new URL(endpoint.url).host}.
      </strong>
    {:else if model}
      {model.name}, {endpoint ? `at ${new URL(endpoint.url).host}` : 'in this browser'}
    {:else}
      No language model: commands work, and questions show matching memories.
    {/if}
  </span>
  <button class="button ghost slim" onclick={() => (choosing = true)}>Choose a model</button>
</div>

{#if choosing}
  <Dialog title="Language model" sticky onclose={() => (choosing = false)}>
    <div class="card"><ModelChoice /></div>
    <div class="row">
      <span class="grow"></span>
      <button class="button" onclick={() => (choosing = false)}>Close</button>
    </div>
  </Dialog>
{/if}

<style>
  strong {
    color: var(--warn);
    font-weight: 500;
  }
</style>
