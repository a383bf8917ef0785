<script lang="ts">
  import Sparkles from '@lucide/svelte/icons/sparkles';
  import { sample } from './sample.svelte';
</script>

<button class="button" disabled={sample.progress !== undefined} onclick={() => sample.add()}>
  <Sparkles size={14} />Try sample data
</button>
