<!-- A change, shown before it is made. Its button is the only way from chat to a write. -->
<script lang="ts">
  import type { Change, Turn } from '../../model/conversation';
  import { session } from './session.svelte';
  import Diff from '../text/Diff.svelte';
  import Inline from '../text/Inline.svelte';
  import Problem from '../widgets/Problem.svelte';
  import Sources from './Sources.svelte';

  let { turn, change }: { turn: Turn; change: Change } = $props();

  const disabled = $derived(session.settling || session.open?.id === turn.id);
  const oldShown = $derived(change.diff?.before === change.targets[0]?.text);
  const deletes = $derived(change.step.tool === 'memory_delete');
</script>

<div class="proposal stack" role="group" aria-label="Change">
  <h3>
    <Inline
      text={change.state === 'done' || change.state === 'undone' ? change.done : change.title}
    />
  </h3>
  {#if change.targets.length > 0}<Sources
      sources={change.targets}
      brief={change.state !== 'proposed'}
    />{/if}
  {#if change.diff}<Diff {...change.diff} side={oldShown ? 'after' : undefined} />{/if}
  <Problem message={session.refused?.turn === turn.id ? session.refused.problem : undefined} />
  <div class="row">
    {#if change.state === 'proposed'}
      <button
        class={['button', deletes ? 'danger' : 'primary']}
        {disabled}
        onclick={() => session.settle(turn, 'confirm')}
      >
        Confirm
      </button>
      <button class="button" {disabled} onclick={() => session.settle(turn, 'decline')}>
        Cancel
      </button>
    {:else if change.state === 'done'}
      <button class="button" {disabled} onclick={() => session.settle(turn, 'undo')}>Undo</button>
    {:else}
      <span class="chip">{change.state === 'undone' ? 'Undone' : 'Cancelled'}</span>
    {/if}
  </div>
</div>

<style>
  .proposal {
    gap: 10px;
    padding: 12px 14px;
    border: 1px solid var(--line);
    border-radius: 10px;
    background: var(--sunken);
  }

  h3 {
    font-weight: 500;
  }
</style>
