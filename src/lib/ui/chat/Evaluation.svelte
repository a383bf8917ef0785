<!-- Runs an evaluation on the app's own set, or on a file of the same form. -->
<script lang="ts">
  import * as evaluation from '../../runtime/chat/evaluation';
  import { language } from './language.svelte';
  import { messageOf } from '../../shared/errors';
  import { app } from '../app.svelte';
  import Setting from '../settings/Setting.svelte';
  import FileButton from '../widgets/FileButton.svelte';
  import Problem from '../widgets/Problem.svelte';

  let { kind, name, about }: { kind: 'requests' | 'pairs'; name: string; about: string } = $props();

  let running = $state.raw<AbortController>();
  let shown = $state.raw<evaluation.Report & { done: number; total: number }>();
  let problem = $state<string>();

  async function run(file?: File): Promise<void> {
    const { signal } = (running = new AbortController());
    shown = problem = undefined;
    const { model, endpoint } = language;
    const setting = { engine: app.engine, model, signal };
    const progress: evaluation.Progress = (report, done, total) =>
      (shown = { ...report, done, total });
    try {
      const path = kind === 'pairs' ? evaluation.PAIRS_PATH : evaluation.REQUESTS_PATH;
      const text = await (file ?? (await fetch(path))).text();
      if (kind === 'requests') {
        await evaluation.evaluateRequests(
          setting,
          evaluation.parseRows(text, ['text', 'function', 'arguments']),
          progress,
        );
      } else {
        // The engine cannot reach an endpoint that is no second judge.
        if (endpoint?.judge === false) setting.model = undefined;
        await evaluation.evaluatePairs(
          setting,
          evaluation.parseRows(text, ['stored', 'fact', 'label']),
          progress,
        );
      }
    } catch (error) {
      if (!signal.aborted) problem = messageOf(error);
    }
    running = undefined;
  }

  $effect(() => () => running?.abort());
</script>

<div role="group" aria-label={name}>
  <Setting {name} {about}>
    {#if running}
      <button class="button" onclick={() => running?.abort()}>Stop</button>
    {:else}
      <FileButton onfiles={([file]) => file && run(file)}>Run on a file</FileButton>
      <button class="button" onclick={() => run()}>Run</button>
    {/if}
    {#snippet below()}
      {#if running}<progress aria-label="Progress" value={shown?.done ?? 0} max={shown?.total ?? 1}
        ></progress>{/if}
      <Problem message={problem} />
      {#if shown}
        <table class="small">
          <thead>
            <tr>
              <th>{shown.done} of {shown.total}</th>
              {#each Object.keys(shown.rows[0]!.figures) as heading (heading)}<th>
                  {heading}
                </th>{/each}
            </tr>
          </thead>
          <tbody>
            {#each shown.rows as row (row.name)}
              <tr>
                <th scope="row">{row.name}</th>
                {#each Object.entries(row.figures) as [heading, figure] (heading)}<td>
                    {figure}
                  </td>{/each}
              </tr>
            {/each}
          </tbody>
        </table>
        {#if shown.misses.length > 0}
          <details class="small muted">
            <summary>What went wrong</summary>
            <ul>
              {#each shown.misses as miss, index (index)}<li>{miss}</li>{/each}
            </ul>
          </details>
        {/if}
      {/if}
    {/snippet}
  </Setting>
</div>

<style>
  div:not(:last-child) {
    border-bottom: 1px solid var(--line);
  }

  table {
    border-collapse: collapse;
    font-variant-numeric: tabular-nums;
  }

  th,
  td {
    padding: 4px 10px 4px 0;
    font-weight: 400;
    text-align: left;
    overflow-wrap: anywhere;
  }

  thead {
    border-bottom: 1px solid var(--line);
    color: var(--muted);
  }

  li {
    overflow-wrap: anywhere;
  }
</style>
