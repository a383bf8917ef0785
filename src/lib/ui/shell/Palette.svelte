<!-- The command palette. Its list loads on first use, and what is typed until then is kept. -->
<script lang="ts">
  import { app } from '../app.svelte';
  import Dialog from '../widgets/Dialog.svelte';

  let query = $state('');
  const onclose = (): void => (app.overlay = undefined);
</script>

<Dialog title="Command palette" {onclose} bare>
  <div>
    {#await import('./Commands.svelte')}
      <input aria-label="Command or search" bind:value={query} {@attach (input) => input.focus()} />
    {:then { default: Commands }}
      <Commands bind:query {onclose} />
    {/await}
  </div>
</Dialog>

<style>
  div :global(input) {
    width: 100%;
    height: 52px;
    padding: 0 18px;
    border: 0;
    outline: 0;
    background: none;
    font-size: 16px;
  }
</style>
