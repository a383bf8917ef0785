<script lang="ts">
  import { app } from '../app.svelte';
  import Problem from '../widgets/Problem.svelte';

  const remains = $derived(app.state.hub?.remains?.join(' and '));
  const message = $derived(
    remains &&
      `The text may stay in ${remains}, where Memora keeps what is left of lost memories. \`memora doctor --accept-loss\` deletes that.`,
  );
</script>

<Problem {message} />
