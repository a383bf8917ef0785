<script lang="ts">
  import { count } from '$lib/shared/format';
  import { app } from '$lib/ui/app.svelte';
  import { handleKeys } from '$lib/ui/keys';
  import { Live } from '$lib/ui/live.svelte';
  import { undoDecision } from '$lib/ui/memory/actions';
  import { fromDoubt, fromPair, ITEM_KINDS, type Item } from '$lib/ui/review/items';
  import Pair from '$lib/ui/review/Pair.svelte';
  import Queue from '$lib/ui/review/Queue.svelte';
  import Suggestions from '$lib/ui/review/Suggestions.svelte';
  import { VERDICTS, type Verdict } from '$lib/ui/review/verdicts';
  import View from '$lib/ui/shell/View.svelte';
  import { toasts } from '$lib/ui/toasts.svelte';
  import { param, setParams } from '$lib/ui/url';
  import Choice from '$lib/ui/widgets/Choice.svelte';
  import Empty from '$lib/ui/widgets/Empty.svelte';
  import Problem from '$lib/ui/widgets/Problem.svelte';
  import CheckCheck from '@lucide/svelte/icons/check-check';
  import Hourglass from '@lucide/svelte/icons/hourglass';
  import { SvelteSet } from 'svelte/reactivity';

  const DOUBTS = 200;
  /** The judge reads each of them. */
  const PAIRS = 12;

  const about = $derived(Number(param('memory')) || undefined);
  const suggested = $derived(app.state.hub?.suggestions ?? 0);
  const tab = $derived(
    (['duplicates', 'suggestions'] as const).find((name) => name === param('show')) ?? 'doubts',
  );
  const doubts = new Live('memory_review', () =>
    tab === 'doubts' ? { limit: DOUBTS, memory_id: about } : null,
  );
  const pairs = new Live('memory_find_duplicates', () =>
    tab === 'duplicates' ? { limit: PAIRS } : null,
  );
  const source = $derived(tab === 'doubts' ? doubts : pairs);
  const total = $derived(tab === 'doubts' ? doubts.value?.total : pairs.value?.total_candidates);

  // What was just settled leaves at once, so that the next key never lands on it.
  const settled = new SvelteSet<string>();
  const found = $derived(
    (tab === 'doubts' ? doubts.value?.items?.map(fromDoubt) : pairs.value?.pairs.map(fromPair)) ??
      [],
  );
  const items = $derived(found.filter(({ key }) => !settled.has(key)));
  let chosen = $state<string>();
  const index = $derived(
    Math.max(
      0,
      items.findIndex(({ key }) => key === chosen),
    ),
  );
  const item = $derived(items[index]);
  let busy = false;

  // An item that arrives must not take the place of the one being read.
  $effect(() => {
    if (item) chosen = item.key;
  });

  async function settle({ key, older, newer }: Item, { verdict, effect }: Verdict): Promise<void> {
    if (busy) return;
    busy = true;
    const next = (items[index + 1] ?? items[index - 1])?.key;
    const result = await (verdict === 'merge'
      ? app.attempt('memory_merge', { source_id: newer, target_id: older })
      : app.attempt('memory_review', { memory_id: newer, match_id: older, verdict }));
    busy = false;
    if (!result) return;
    chosen = next;
    settled.add(key);
    toasts.say(`${effect(`#${older}`, `#${newer}`)}.`, async () => {
      await undoDecision(result.decision_id!);
      settled.delete(key);
    });
  }

  function onkeydown(event: KeyboardEvent): void {
    if (!item) return;
    const move = (step: number) => () => (chosen = (items[index + step] ?? item).key);
    const verdicts = VERDICTS.map((verdict, place) => [place + 1, () => settle(item, verdict)]);
    // A key that is held down must not settle every item.
    handleKeys(event, {
      j: move(1),
      k: move(-1),
      ...(!event.repeat && Object.fromEntries(verdicts)),
    });
  }
</script>

<svelte:window {onkeydown} />

<View title="Review">
  {#snippet actions()}
    {#if about}
      <button class="button" onclick={() => setParams({ memory: undefined }, true)}>
        Only #{about}: show all
      </button>
    {/if}
    {#if item}<span class="number">{index + 1} of {total}</span>{/if}
    {#if !about}
      <Choice
        label="Show"
        options={{ doubts: 'Doubts', suggestions: 'Suggestions', duplicates: 'Duplicates' }}
        value={tab}
        onchange={(show) => setParams({ show }, true)}
      />
    {/if}
  {/snippet}
  {#if tab === 'suggestions'}
    <Suggestions />
  {:else if item}
    {const { name, question, tone } = $derived(ITEM_KINDS[item.kind])}
    <div class="review">
      <Queue {items} chosen={item.key} onchoose={(key) => (chosen = key)} />
      <section class="stack" aria-label="Question">
        <div class="row">
          <span class="chip {tone}">{name}</span><span class="number">{item.measure}</span>
        </div>
        <h2>{question}</h2>
        <Pair older={item.older} newer={item.newer} />
        {#if item.statement}
          <p class="callout">
            Only these words of #{item.older} are in question: “{item.statement}”
          </p>
        {/if}
        {#if item.reason}<p class="muted small">Why it asks: {item.reason}</p>{/if}
        <div class="card verdicts">
          {#each VERDICTS as verdict, place (verdict.verdict)}
            <button
              class="row"
              aria-keyshortcuts={String(place + 1)}
              onclick={() => settle(item, verdict)}
            >
              <kbd aria-hidden="true">{place + 1}</kbd>
              <strong>{verdict.name}</strong>
              <span class="muted small grow ellipsis">
                {verdict.effect(`#${item.older}`, `#${item.newer}`)}
              </span>
              {#if verdict.verdict === item.suggested}<span class="chip accent">Likely</span>{/if}
            </button>
          {/each}
        </div>
      </section>
    </div>
  {:else if source.failure}
    <div class="column"><Problem message={source.failure.message} /></div>
  {:else if tab === 'duplicates' && (!pairs.value || found.length > 0)}
    <Empty icon={Hourglass} title="Comparing memories" />
  {:else if tab === 'duplicates'}
    <Empty icon={CheckCheck} title="No two memories look alike">{pairs.value?.warning ?? ''}</Empty>
  {:else if doubts.value}
    <Empty icon={CheckCheck} title={suggested > 0 ? 'No doubts' : 'Nothing to review'}>
      When two memories contradict each other, or one may replace the other, both are kept and shown
      here.
      {#if suggested > 0}
        <a class="button" href="/review?show=suggestions">See {count(suggested, 'suggestion')}</a>
      {/if}
    </Empty>
  {/if}
</View>

<style>
  .review {
    display: grid;
    grid-template: 100% / 300px minmax(0, 1fr);
    height: 100%;
  }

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

  .verdicts button {
    gap: 10px;
    width: 100%;
    height: 38px;
    padding: 0 10px;
    border-radius: var(--radius);
  }

  .verdicts button:hover {
    background: var(--hover);
  }

  strong {
    font-weight: 500;
    white-space: nowrap;
  }

  @container view (max-width: 800px) {
    .review {
      display: flex;
      flex-direction: column-reverse;
      height: auto;
    }

    section {
      padding-top: 16px;
    }
  }
</style>
