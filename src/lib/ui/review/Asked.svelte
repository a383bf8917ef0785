<!-- One question, with the verdicts that it can take. -->
<script lang="ts">
  import type { Answer, Question } from '../../features/review/questions';
  import { QUESTION_KINDS } from './kinds';
  import Pair from './Pair.svelte';
  import { ANSWERS, VERDICTS } from './verdicts';

  let { question, onanswer }: { question: Question; onanswer: (answer: Answer) => unknown } =
    $props();

  const kind = $derived(QUESTION_KINDS[question.kind]);
  const { older, newer, answers } = $derived(question);
</script>

<section class="stack" aria-label="Question">
  <div class="row">
    <span class="chip {kind.tone}">{kind.name}</span><span class="number">{question.measure}</span>
  </div>
  <h2>{kind.question}</h2>
  <Pair {question} />
  {#if question.reason}<p class="muted small">Why it asks: {question.reason}</p>{/if}
  <div class="card verdicts">
    {#each answers as answer (answer)}
      {const key = $derived(String(ANSWERS.indexOf(answer) + 1))}
      <button class="row" aria-keyshortcuts={key} onclick={() => onanswer(answer)}>
        <kbd aria-hidden="true">{key}</kbd>
        <span class="what grow">
          <strong>{VERDICTS[answer].name}</strong>
          <span class="muted small">{VERDICTS[answer].effect(question)}</span>
        </span>
        {#if answer === question.likely}<span class="chip accent">Likely</span>{/if}
      </button>
    {/each}
  </div>
  {#if older.project !== newer.project}
    <p class="muted small">
      #{older.id} is in {older.project} and #{newer.id} in {newer.project}. For the other verdicts,
      first move one of them on its page.
    </p>
  {/if}
</section>

<style>
  section {
    padding: 28px max(var(--gutter), 4cqw);
    overflow-y: auto;
  }

  section > :global(*) {
    flex: none;
  }

  h2 {
    font-size: 18px;
    letter-spacing: -0.01em;
  }

  .verdicts {
    margin-top: 6px;
    padding: 4px;
  }

  button {
    gap: 10px;
    width: 100%;
    min-height: 38px;
    padding: 4px 10px;
    border-radius: var(--radius);
  }

  button:hover {
    background: var(--hover);
  }

  .what {
    display: flex;
    flex-wrap: wrap;
    align-items: baseline;
    column-gap: 10px;
  }

  strong {
    font-weight: 500;
  }

  @container view (max-width: 800px) {
    section {
      padding-top: 16px;
    }
  }
</style>
