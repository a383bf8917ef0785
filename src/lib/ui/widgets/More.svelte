<!-- The end of a list that goes on. It asks for more when it comes near the screen. -->
<script lang="ts">
  let { onmore }: { onmore: () => void } = $props();

  function watch(element: Element): () => void {
    const observer = new IntersectionObserver((seen) => seen.at(-1)?.isIntersecting && onmore());
    observer.observe(element);
    return () => observer.disconnect();
  }
</script>

<button {@attach watch} class="button ghost" onclick={onmore}>Show more</button>

<style>
  button {
    display: flex;
    margin: 12px auto;
  }
</style>
