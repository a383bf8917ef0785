<!-- The status and urgency of a TODO or an issue, as entries of a description list. -->
<script lang="ts">
  import type { Card } from '../../features/views/cards';
  import { URGENCY, type WorkType } from '../../model/items';
  import { app } from '../app.svelte';
  import { refTo } from '../../shared/calls';
  import { words } from '../../shared/format';
  import { setStatus, statusOf, WORK_STATUSES, type WorkStatus } from './actions';

  let { card }: { card: Card } = $props();

  const { key, levels } = $derived(URGENCY[card.kind as WorkType]);
</script>

<dt class="muted">Status</dt>
<dd>
  <select
    class="field"
    aria-label="Status"
    value={statusOf(card)}
    onchange={({ currentTarget }) => setStatus(card, currentTarget.value as WorkStatus)}
  >
    {#each Object.entries(WORK_STATUSES) as [value, name] (value)}<option {value}>
        {name}
      </option>{/each}
  </select>
</dd>
<dt class="muted">{words(key)}</dt>
<dd>
  <select
    class="field"
    aria-label={words(key)}
    value={card.work?.rank}
    onchange={({ currentTarget }) =>
      app.attempt('memory_update', {
        memory_id: refTo(card),
        metadata: { [key]: currentTarget.value },
      })}
  >
    {#each levels as level (level)}<option value={level}>{words(level)}</option>{/each}
  </select>
</dd>

<style>
  dt {
    align-self: center;
  }
</style>
