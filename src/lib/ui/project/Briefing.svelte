<!-- The words that an agent is given as a conversation starts. -->
<script lang="ts">
  import type { KeptCheck } from '../../shared/check';
  import { count } from '../../shared/format';
  import { Live } from '../live.svelte';
  import Inline from '../text/Inline.svelte';
  import { param, setParams } from '../url';
  import Choice from '../widgets/Choice.svelte';
  import Problem from '../widgets/Problem.svelte';

  let { project, check }: { project: string; check: KeptCheck | undefined } = $props();

  const CLIENTS = { 'claude-code': 'Claude Code', codex: 'Codex', other: 'Other' };
  const FIRST_LINES = 5;
  type Client = keyof typeof CLIENTS;

  let isWhole = $state(false);
  const client = $derived(
    (Object.keys(CLIENTS) as Client[]).find((name) => name === param('client')) ?? 'claude-code',
  );
  const live = new Live('app_briefing', () => ({
    project,
    client: client === 'other' ? undefined : client,
    drift: check?.findings.flatMap(({ id, drift }) => (id && drift?.length ? { id, drift } : [])),
  }));
  /** Between its tags are a preface, and then headings with a line for each note. */
  const [preface, ...lines] = $derived(live.value?.text.split('\n').slice(1, -1) ?? []);
</script>

<section aria-label="Briefing">
  <div class="row wrap head">
    <h3 class="grow">Briefing</h3>
    <Choice
      label="Client"
      options={CLIENTS}
      value={client}
      onchange={(client) => setParams({ client })}
    />
  </div>
  <Problem message={live.failure?.message} />
  {#if live.value}
    {const { tokens, loaded } = $derived(live.value)}
    <p class="muted small">
      {preface
        ? `What an agent is told as a conversation starts, in about ${count(tokens, 'token')}.`
        : 'There is nothing to tell an agent yet as a conversation starts.'}
      {#if loaded.length > 0}
        It reads {loaded.length > 2 ? count(loaded.length, 'rule file') : loaded.join(' and ')} by itself.
      {/if}
      {#if preface && check}Drift is as the last check found it.{/if}
    </p>
    {#if preface}
      <div class="card text">
        <p class="muted">{preface}</p>
        {#each isWhole ? lines : lines.slice(0, FIRST_LINES) as line, place (place)}
          {const [, id, text = ''] = $derived(/^- #(\d+) (.*)$/s.exec(line) ?? [])}
          {#if id}
            <p dir="auto">
              <a class="link" href="/memory/{id}">#{id}</a>
              <Inline {text} mentions={{}} />
            </p>
          {:else}
            <h4>{line}</h4>
          {/if}
        {/each}
        {#if lines.length > FIRST_LINES}
          <button class="button slim" aria-expanded={isWhole} onclick={() => (isWhole = !isWhole)}>
            {isWhole ? 'Show its start only' : 'Show the whole briefing'}
          </button>
        {/if}
      </div>
    {/if}
  {:else if !live.failure}
    <p class="muted small" role="status">Putting it together…</p>
  {/if}
</section>

<style>
  .head {
    margin: -3px 0 4px;
    font-size: 13px;
  }

  .text {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 7px;
    margin-top: 8px;
    padding: 12px 14px 14px;
    background: var(--sunken);
    font-size: 12.5px;
    overflow-wrap: anywhere;
  }

  button {
    justify-self: start;
    margin-top: 4px;
  }

  h4 {
    margin: 8px 0 0;
    font-weight: 600;
  }
</style>
