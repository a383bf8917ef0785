<script lang="ts">
  import { app } from '../app.svelte';
  import Problem from '../widgets/Problem.svelte';

  const remains = $derived(app.state.hub?.remains ?? []);
</script>

{#if remains.length > 0}
  <Problem
    message="The text may stay in {remains.join(
      ' and ',
    )}, where Memora keeps what is left of lost memories. `memora doctor --accept-loss` deletes that."
  />
{/if}
