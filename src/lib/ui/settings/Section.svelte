<script lang="ts">
  import type { Snippet } from 'svelte';

  let { title, children }: { title: string; children: Snippet } = $props();
</script>

<section aria-label={title}>
  <h2>{title}</h2>
  <div class="card">{@render children()}</div>
</section>

<style>
  section {
    margin-bottom: 32px;
  }

  h2 {
    margin: 0 2px 10px;
  }
</style>
