<!-- Edits the `at` of the address. At its right end the graph is live. -->
<script lang="ts">
  import History from '@lucide/svelte/icons/history';
  import { dateTime, shortDate } from '../../shared/format';
  import { param, setParams } from '../url';

  /** `shown` is the time as the engine has read it. The address may say a day, or `7d`. */
  let { since, shown }: { since: number; shown: number | undefined } = $props();

  const STEPS = 200;
  // The scale must hold still while the past is shown.
  let until = $state(Date.now());
  let moved = $state<string>();
  // While it is dragged, the slider is ahead of the graph.
  const at = $derived(param('at') && (param('at') === moved ? Date.parse(moved!) : shown));
  const label = $derived(at ? dateTime(at) : 'Now');

  function move(step: number): void {
    if (!at) until = Date.now();
    const time = since + ((until - since) * step) / STEPS;
    moved = step < STEPS ? new Date(time).toISOString() : undefined;
    void setParams({ at: moved });
  }
</script>

<div class="row">
  <History size={14} />
  <span class="number">{shortDate(since)}</span>
  <input
    class="grow"
    type="range"
    aria-label="Time"
    aria-valuetext={label}
    max={STEPS}
    value={at ? Math.round((STEPS * (at - since)) / (until - since)) : STEPS}
    oninput={({ currentTarget }) => move(currentTarget.valueAsNumber)}
  />
  <button class="button slim" disabled={!at} title="Back to now" onclick={() => move(STEPS)}>
    {label}
  </button>
</div>

<style>
  div {
    padding: 4px 14px 10px;
    color: var(--muted);
  }

  input {
    height: 24px;
    background: linear-gradient(var(--line-strong), var(--line-strong)) center / 100% 3px no-repeat;
    appearance: none;
    cursor: pointer;
  }

  input::-webkit-slider-thumb {
    width: 14px;
    height: 14px;
    border-radius: 50%;
    background: var(--accent-solid);
    appearance: none;
  }

  /* One width for every label, or the slider would change under the pointer. */
  button {
    width: 150px;
    color: var(--text);
    font-variant-numeric: tabular-nums;
  }

  button:disabled {
    opacity: 1;
  }
</style>
