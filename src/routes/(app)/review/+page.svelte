<script lang="ts">
  import { count } from '$lib/shared/format';
  import { app } from '$lib/ui/app.svelte';
  import { handleKeys } from '$lib/ui/keys';
  import { Live } from '$lib/ui/live.svelte';
  import Asked from '$lib/ui/review/Asked.svelte';
  import Queue from '$lib/ui/review/Queue.svelte';
  import { Settling } from '$lib/ui/review/settling.svelte';
  import Suggestions from '$lib/ui/review/Suggestions.svelte';
  import { ANSWERS, VERDICTS } from '$lib/ui/review/verdicts';
  import Bar from '$lib/ui/selection/Bar.svelte';
  import View from '$lib/ui/shell/View.svelte';
  import { param, setParams } from '$lib/ui/url';
  import Choice from '$lib/ui/widgets/Choice.svelte';
  import Empty from '$lib/ui/widgets/Empty.svelte';
  import Problem from '$lib/ui/widgets/Problem.svelte';
  import CheckCheck from '@lucide/svelte/icons/check-check';
  import Hourglass from '@lucide/svelte/icons/hourglass';

  /** The judge reads each possible duplicate. */
  const MOST = { doubts: 200, duplicates: 12 };

  const about = $derived(Number(param('memory')) || undefined);
  const project = $derived(param('project'));
  const suggested = $derived(app.state.hub?.suggestions ?? 0);
  const tab = $derived(
    (['duplicates', 'suggestions'] as const).find((name) => name === param('show')) ?? 'doubts',
  );
  const live = new Live('app_questions', () =>
    tab === 'suggestions' ? null : { show: tab, limit: MOST[tab], memory_id: about, project },
  );
  const found = $derived(live.answered?.show === tab ? live.value : undefined);
  const settling = new Settling(() => found?.questions);
  const { question, questions, selected, selection } = $derived(settling);
  const likely = $derived(selected.filter((one) => one.likely).length);

  function onkeydown(event: KeyboardEvent): void {
    if (!question) return;
    const asked = selected.length > 0 ? selected : [question];
    handleKeys(event, {
      j: () => settling.step(1),
      k: () => settling.step(-1),
      ...Object.fromEntries(
        ANSWERS.map((answer, place) => [place + 1, () => settling.settle(asked, answer)]),
      ),
    });
  }
</script>

<svelte:window {onkeydown} />

<View title="Review">
  {#snippet actions()}
    {#if question}<span class="number place">{settling.index + 1} of {found?.total}</span>{/if}
    <Choice
      label="Show"
      options={{ doubts: 'Doubts', suggestions: 'Suggestions', duplicates: 'Duplicates' }}
      value={tab}
      onchange={(show) => setParams({ show, memory: undefined }, true)}
    />
  {/snippet}
  {#if tab === 'suggestions'}
    <Suggestions />
  {:else}
    <div class="page">
      {#if about || project}
        <p class="row scope small">
          <span class="muted">Only {about ? `#${about}` : project}</span>
          <button
            class="button slim"
            onclick={() => setParams({ memory: undefined, project: undefined }, true)}
          >
            Show all
          </button>
        </p>
      {/if}
      {#if question}
        <div class="review">
          <Queue
            {questions}
            {selection}
            chosen={question.key}
            onchoose={(key) => settling.choose(key)}
          />
          <Asked {question} onanswer={(answer) => settling.settle([question], answer)} />
        </div>
        <div class="bar">
          <Bar {selection} cursor={() => settling.question?.key} step={(by) => settling.step(by)}>
            {#if likely > 0}
              <button class="button primary" onclick={() => settling.settle(selected)}>
                Take {count(likely, 'likely verdict')}
              </button>
            {/if}
            {#each ANSWERS.filter( (answer) => selected.some( ({ answers }) => answers.includes(answer) ) ) as answer (answer)}
              <button class="button" onclick={() => settling.settle(selected, answer)}>
                {VERDICTS[answer].name}
              </button>
            {/each}
          </Bar>
        </div>
      {:else if live.failure}
        <div class="column"><Problem message={live.failure.message} /></div>
      {:else if tab === 'duplicates' && (!found || found.questions.length > 0)}
        <Empty icon={Hourglass} title="Comparing memories" />
      {:else if tab === 'duplicates'}
        <Empty icon={CheckCheck} title="No two memories look alike">{found?.warning ?? ''}</Empty>
      {:else if found}
        <Empty icon={CheckCheck} title={suggested > 0 ? 'No doubts' : 'Nothing to review'}>
          When two memories contradict each other, or one may replace the other, both are kept and
          shown here.
          {#if suggested > 0}
            <a class="button" href="/review?show=suggestions">
              See {count(suggested, 'suggestion')}
            </a>
          {/if}
        </Empty>
      {/if}
    </div>
  {/if}
</View>

<style>
  .page {
    display: flex;
    flex-direction: column;
    height: 100%;
  }

  .scope {
    padding: 8px var(--gutter);
    border-bottom: 1px solid var(--line);
  }

  .review {
    display: grid;
    flex: 1;
    grid-template: 100% / 320px minmax(0, 1fr);
    min-height: 0;
  }

  .bar {
    position: sticky;
    bottom: 0;
    pointer-events: none;
  }

  @container view (max-width: 800px) {
    .page {
      height: auto;
      min-height: 100%;
    }

    .review {
      display: flex;
      flex: none;
      flex-direction: column-reverse;
    }
  }

  @media (max-width: 460px) {
    .place {
      display: none;
    }
  }
</style>
