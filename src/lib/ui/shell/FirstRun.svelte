<!-- What an empty store shows: the way to a connected agent. -->
<script lang="ts">
  import Check from '@lucide/svelte/icons/check';
  import { app } from '../app.svelte';
  import Sample from '../sample/Sample.svelte';
  import Connect from '../settings/Connect.svelte';
  import Command from '../widgets/Command.svelte';

  const agent = $derived(app.state.hub?.agents[0]);
</script>

<div class="column">
  <img src="/icon.svg" alt="" width="40" height="40" />
  <h2>No memories yet</h2>
  <p class="muted">
    Memora keeps what your coding agents learn, and tells them only what is still true. It all stays
    on this machine.
  </p>
  {#if app.state.standalone}
    <p class="callout">
      This copy runs without a bridge, so agents cannot reach it. You can write, import and search
      here, offline too.
    </p>
  {:else}
    <ol class="card">
      <li>
        <span class={['step', { done: agent }]}>
          {#if agent}<Check size={14} />{:else}1{/if}
        </span>
        <div class="stack">
          <h3>{agent ? `${agent.name} is connected` : 'Connect an agent'}</h3>
          {#if !agent}
            <Connect />
            <p class="muted small">Then start the agent. This page notices when it connects.</p>
          {/if}
        </div>
      </li>
      <li>
        <span class="step">2</span>
        <div class="stack">
          <h3>Tell it something worth keeping</h3>
          <Command text="Remember how this project is built and tested." />
        </div>
      </li>
    </ol>
  {/if}
  <div class="row wrap"><Sample /><a class="button" href="/transfer">Import what you have</a></div>
</div>

<style>
  .column {
    max-width: 640px;
    padding-top: 6vh;
  }

  h2 {
    margin: 10px 0 4px;
    font-size: 22px;
    letter-spacing: -0.02em;
  }

  ol,
  .callout {
    margin: 22px 0;
  }

  li {
    display: grid;
    grid-template-columns: auto minmax(0, 1fr);
    gap: 12px;
    padding: 16px;
  }

  li + li {
    border-top: 1px solid var(--line);
  }

  .step {
    display: grid;
    place-items: center;
    width: 22px;
    height: 22px;
    border-radius: 50%;
    background: var(--accent-soft);
    color: var(--accent);
    font-size: 12px;
    font-weight: 600;
  }

  .done {
    background: var(--good-soft);
    color: var(--good);
  }
</style>
