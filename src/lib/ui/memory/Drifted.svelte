<!-- What a memory names that its repository no longer has. -->
<script lang="ts">
  import type { MemoryDetail } from '../../features/views/detail';
  import { describeDrift } from '../../shared/repository';
  import { app } from '../app.svelte';
  import Time from '../widgets/Time.svelte';

  let { memory }: { memory: MemoryDetail } = $props();

  // Only a checkout can tell, so this is what `memora check` last found there.
  const drifted = $derived(
    (app.state.hub?.checks ?? []).flatMap(({ at, folder, findings }) => {
      const drift = findings
        .find(({ id }) => id === memory.id)
        ?.drift?.filter(({ anchor }) => memory.anchors.some(({ name }) => name === anchor));
      return drift?.length ? [{ at, folder, drift }] : [];
    }),
  );
</script>

{#each drifted as { at, folder, drift } (folder)}
  <div class="callout warn">
    <p class="row">
      <strong class="grow">The code has drifted from this note</strong>
      <a class="link" href="/?drift=1&project={memory.project}">All drifted</a>
    </p>
    {#each drift as one, place (place)}<p class="clamp">{describeDrift(one)}</p>{/each}
    <p class="muted small">Last check of {folder}: <Time {at} /></p>
  </div>
{/each}

<style>
  div {
    display: grid;
    gap: 2px;
    --lines: 4;
  }

  strong {
    font-weight: 600;
  }
</style>
