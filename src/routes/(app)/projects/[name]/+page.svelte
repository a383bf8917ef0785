<script lang="ts">
  import { page } from '$app/state';
  import Home from '$lib/ui/project/Home.svelte';

  const project = $derived(page.params.name!);
</script>

{#key project}<Home {project} />{/key}
