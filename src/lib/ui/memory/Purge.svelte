<script lang="ts">
  import { untrack } from 'svelte';
  import { refTo } from '../../shared/calls';
  import { app } from '../app.svelte';
  import { Live } from '../live.svelte';
  import { toasts } from '../toasts.svelte';
  import Dialog from '../widgets/Dialog.svelte';
  import PurgeLimit from './PurgeLimit.svelte';

  interface Props {
    memory: { id: number; uid: string };
    onclose: () => void;
    onpurged?: () => unknown;
  }
  let { memory, onclose, onpurged }: Props = $props();
  // It stays the memory that was chosen, whatever the view behind it shows by now.
  const memory_id = untrack(() => refTo(memory));
  let busy = $state(false);
  let allVersions = $state(false);
  const preview = new Live('app_purge_preview', () => ({ memory_id }));
  const id = $derived(preview.value?.id ?? memory.id);
  const document = $derived(preview.value?.document);

  async function purge(): Promise<void> {
    const done = onpurged;
    busy = true;
    const result = await app.attempt('memory_purge', { memory_id, all_versions: allVersions });
    onclose();
    if (!result) return;
    toasts.say(`Memory ${result.id} is erased.`);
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
  <PurgeLimit />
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
