<!-- Somebody's change beside the person's own, each against the text that both started from. -->
<script lang="ts">
  import type { Conflict } from '../../features/memories/rewrite';
  import type { Base } from '../../model/editing';
  import { author } from '../../shared/format';
  import Diff from '../text/Diff.svelte';
  import Time from '../widgets/Time.svelte';

  interface Props {
    base: Base;
    theirs: Conflict;
    mine: string;
    onchoose: (choice: 'theirs' | 'mine' | 'both') => unknown;
  }
  let { base, theirs, mine, onchoose }: Props = $props();

  const who = $derived(theirs.agent === 'app' ? 'Another window' : author(theirs.agent));
  const isReplaced = $derived(theirs.uid !== base.uid);
</script>

<section class="stack" aria-label="Conflict" tabindex="-1" {@attach (section) => section.focus()}>
  <p class="callout warn" role="alert">
    {#if isReplaced}
      {who} replaced this memory with #{theirs.id} while you were editing. What you keep goes there.
    {:else}
      {who} changed this memory while you were editing.
    {/if}
    Nothing is saved yet, and the history keeps their text whatever you choose.
  </p>
  <div class="sides">
    <div class="card stack" role="group" aria-label="Their change">
      <div class="row small">
        <h2>Theirs</h2>
        <span class="muted grow ellipsis">{who}</span>
        <Time at={theirs.at} />
      </div>
      <Diff before={base.content} after={theirs.content} />
      <button class="button" onclick={() => onchoose('theirs')}>Keep theirs</button>
    </div>
    <div class="card stack" role="group" aria-label="Your change">
      <h2 class="small">Yours</h2>
      <Diff before={base.content} after={mine} />
      <button class="button" onclick={() => onchoose('mine')}>Keep mine</button>
    </div>
  </div>
  <button class="button primary" onclick={() => onchoose('both')}>Combine both</button>
</section>

<style>
  section {
    outline: none;
  }

  .sides {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(min(260px, 100%), 1fr));
    gap: 12px;
  }

  .card {
    padding: 12px 14px;
  }

  .card .button {
    margin-top: auto;
  }
</style>
