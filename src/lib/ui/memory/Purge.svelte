<script lang="ts">
  import { app } from '../app.svelte';
  import { Live } from '../live.svelte';
  import { toasts } from '../toasts.svelte';
  import Dialog from '../widgets/Dialog.svelte';

  interface Props {
    id: number;
    onclose: () => void;
    onpurged?: () => unknown;
  }
  let { id, onclose, onpurged }: Props = $props();
  let busy = $state(false);
  let allVersions = $state(false);
  const preview = new Live('app_purge_preview', () => ({ memory_id: id }));
  const document = $derived(preview.value?.document);

  async function purge(): Promise<void> {
    const [memory_id, done] = [id, onpurged];
    busy = true;
    const result = await app.attempt('memory_purge', { memory_id, all_versions: allVersions });
    onclose();
    if (!result) return;
    toasts.say(`Memory ${memory_id} is erased.`);
    done?.();
  }
</script>

<Dialog title="Erase #{id} everywhere?" {onclose}>
  <p class="muted">
    Every text that this memory has had is erased from this browser, the journal and every other
    copy. It cannot be undone.
    {#if document}
      Version {document.erased.join(', ')} of {document.key} goes whole, with all fragments.
    {:else if preview.value?.chain.length}
      Other versions in its chain stay.
    {/if}
  </p>
  {#if document?.kept.length}
    <label class="row">
      <input type="checkbox" bind:checked={allVersions} />
      Erase its other versions too ({document.kept.map(({ version }) => version).join(', ')}). They
      may say the same.
    </label>
  {/if}
  <div class="row">
    <span class="grow"></span>
    <button class="button" onclick={onclose}>Cancel</button>
    <button class="button danger" disabled={busy || !preview.answered} onclick={purge}>
      Purge for good
    </button>
  </div>
</Dialog>
