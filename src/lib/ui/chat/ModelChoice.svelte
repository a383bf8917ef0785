<!-- The models, each with what it costs. The click that names the download is the consent to it. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import { language } from './language.svelte';
  import type { Choice } from '../../runtime/llm/choices';
  import { bytes, percent } from '../../shared/format';
  import Setting from '../settings/Setting.svelte';
  import Dot from '../widgets/Dot.svelte';
  import Problem from '../widgets/Problem.svelte';
  import EndpointForm from './EndpointForm.svelte';

  const { choices, stored, loading, model, endpoint, consent } = $derived(language);
  /** The row whose button was clicked last, which is where a failure belongs. */
  let touched = $state<string>();

  $effect(() => void untrack(() => language.look()));

  function about({ backend, memoryBytes, about }: Choice): string {
    return backend === 'webllm'
      ? `${about} Takes ${bytes(memoryBytes)} of GPU memory. From Hugging Face and GitHub.`
      : `${about} Takes about ${bytes(memoryBytes)} of memory. From Hugging Face.`;
  }
</script>

{#each choices as choice, index (choice.id)}
  {const held = $derived(stored.includes(choice.id))}
  {const mine = $derived(loading?.choice.id === choice.id ? loading : undefined)}
  <div role="group" aria-label={choice.name} onclickcapture={() => (touched = choice.id)}>
    <Setting name={choice.name} about={about(choice)}>
      {#if mine}
        <Dot tone="busy" />{mine.share < 1 ? percent(mine.share) : 'Starting'}
        <button class="button" onclick={() => language.cancel()}>Cancel</button>
      {:else if model && !endpoint && consent?.id === choice.id}
        <Dot tone="good" />In use
        <button class="button" onclick={() => language.turnOff()}>Turn off</button>
      {:else}
        {#if index === 0}<span class="chip accent">Suits this device</span>{/if}
        {#if held}<button class="button ghost" onclick={() => language.remove(choice)}>
            Remove
          </button>{/if}
        <button class="button" onclick={() => language.load(choice)}>
          {held
            ? 'Use'
            : `Download ${choice.backend === 'webllm' ? 'about ' : ''}${bytes(choice.downloadBytes)}`}
        </button>
      {/if}
      {#snippet below()}
        {#if mine}<progress aria-label="Download" value={mine.share}></progress>{/if}
        {#if (touched ?? consent?.id) === choice.id}<Problem message={language.problem} />{/if}
      {/snippet}
    </Setting>
  </div>
{/each}
<div role="group" aria-label="Your own server" onfocusin={() => (touched = 'endpoint')}>
  <EndpointForm problem={touched === 'endpoint' ? language.problem : undefined} />
</div>

<style>
  div:not(:last-child) {
    border-bottom: 1px solid var(--line);
  }
</style>
