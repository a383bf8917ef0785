<script lang="ts">
  import { app } from '../app.svelte';
  import Setting from '../settings/Setting.svelte';
  import Sample from './Sample.svelte';
  import { sample, SAMPLE_PROJECT } from './sample.svelte';
</script>

<Setting name="Sample data" about="A short story, absorbed into the project {SAMPLE_PROJECT}.">
  {#if sample.progress === undefined && app.overview?.projects.some(({ name }) => name === SAMPLE_PROJECT)}
    <button class="button" onclick={() => sample.remove()}>Move to the trash</button>
  {:else if app.overview}
    <Sample />
  {/if}
</Setting>
