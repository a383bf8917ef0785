<script lang="ts">
  import { language } from './language.svelte';
  import { isRemote } from '../../protocol/endpoint';
  import Section from '../settings/Section.svelte';
  import Setting from '../settings/Setting.svelte';
  import Evaluation from './Evaluation.svelte';
  import ModelChoice from './ModelChoice.svelte';

  const { model, endpoint, consent } = $derived(language);
  const about = $derived(
    !endpoint
      ? 'While this tab has the model loaded, it decides the pairs that the judge doubts.'
      : `It decides the pairs that the judge doubts, and writes reasons and summaries for agents, with or without an open tab.${isRemote(endpoint.url) ? ' Those memories then leave this machine too.' : ''}`,
  );
</script>

<Section title="Language model">
  <ModelChoice />
  {#if model}
    <Setting name="Second judge" {about}>
      <input
        type="checkbox"
        aria-label="Second judge"
        checked={(endpoint ?? consent)?.judge}
        onchange={({ currentTarget }) => language.setJudge(currentTarget.checked)}
      />
    </Setting>
  {/if}
</Section>

<Section title="Measure">
  <Evaluation
    kind="requests"
    name="Chat requests"
    about="How often a request in English or German gets the right function and arguments."
  />
  <Evaluation
    kind="pairs"
    name="Absorb"
    about="How often a fact is judged rightly, without and with the second judge. Nothing is stored."
  />
</Section>
