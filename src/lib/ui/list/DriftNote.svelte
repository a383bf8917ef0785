<!-- Says how far the filter by drift can be trusted. -->
<script lang="ts">
  import { count } from '../../shared/format';
  import Time from '../widgets/Time.svelte';
  import { latestChecks } from './drift';

  const checks = $derived(latestChecks());
  const unkept = $derived(
    checks.reduce((sum, { total, findings }) => sum + total - findings.length, 0),
  );
</script>

<p class="callout">
  {#if checks[0]}
    Drift is as <code>memora check</code> last found it (<Time at={checks[0].at} />).
    {#if unkept > 0}The command lists {count(unkept, 'more finding')}.{/if}
  {:else}
    The app learns of drift when you run <code>memora check</code> in a repository.
  {/if}
</p>

<style>
  p {
    margin: 10px var(--gutter);
  }
</style>
