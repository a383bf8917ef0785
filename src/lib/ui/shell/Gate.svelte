<!-- In place of the views, while there is no store to show. -->
<script lang="ts">
  import Hourglass from '@lucide/svelte/icons/hourglass';
  import Plug from '@lucide/svelte/icons/plug';
  import TriangleAlert from '@lucide/svelte/icons/triangle-alert';
  import { app } from '../app.svelte';
  import { problemsOf } from '../status';
  import Inline from '../text/Inline.svelte';
  import Empty from '../widgets/Empty.svelte';
  import View from './View.svelte';

  const { phase, rebuilding } = $derived(app.state);
  // A rebuild needs neither the hub nor a model.
  const updating = $derived(rebuilding !== null && !app.state.rejection);
  const problems = $derived(updating ? [] : problemsOf(app.state));
</script>

<View title="Welcome">
  {#if problems.length > 0}
    <Empty
      icon={phase === 'unpaired' ? Plug : TriangleAlert}
      title={phase === 'unpaired' ? 'Pair this browser' : 'Your memories cannot be shown here'}
    >
      <div class="stack" role="alert">
        {#each problems as { text } (text)}<p><Inline {text} /></p>{/each}
      </div>
      {#if phase === 'failed' || rebuilding !== null}
        <button class="button" onclick={() => location.reload()}>Try again</button>
      {/if}
    </Empty>
  {:else if updating}
    <div class="late" role="status">
      <Empty icon={Hourglass} title="Updating your memories">
        <p>
          This version of Memora indexes them anew, once. If you close the page, it goes on from
          there next time.
        </p>
        <progress aria-label="Update" max="100" value={rebuilding}></progress>
      </Empty>
    </div>
  {:else}
    <div class="late" role="status">
      <Empty icon={Hourglass} title={phase === 'ready' ? 'Fetching your memories' : 'Opening'}>
        {#if phase === 'ready'}This browser is catching up with the journal.{/if}
      </Empty>
    </div>
  {/if}
</View>

<style>
  /* A quick start should not flash a message. */
  .late {
    animation: appear 0.3s 0.7s backwards;
  }

  @keyframes appear {
    from {
      opacity: 0;
    }
  }
</style>
