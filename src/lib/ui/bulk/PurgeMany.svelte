<script lang="ts">
  import { count } from '../../shared/format';
  import { app } from '../app.svelte';
  import { toasts } from '../toasts.svelte';
  import Dialog from '../widgets/Dialog.svelte';
  import PurgeLimit from '../memory/PurgeLimit.svelte';
  import { memories } from './words';

  interface Props {
    uids: string[];
    onpurged?: () => unknown;
    onclose: () => void;
  }
  let { uids, onpurged, onclose }: Props = $props();
  let busy = $state(false);

  async function purge(): Promise<void> {
    const done = onpurged;
    busy = true;
    const result = await app.attempt('app_bulk_purge', { uids });
    onclose();
    if (!result) return;
    const { erased, restored } = result;
    const kept =
      restored > 0 ? ` ${count(restored, 'was', 'were')} restored meanwhile, and kept.` : '';
    toasts.say(`Erased ${memories(erased)}.${kept}`);
    done?.();
  }
</script>

<Dialog title="Erase {memories(uids.length)} everywhere?" {onclose}>
  <p class="muted">
    Every text that {uids.length === 1 ? 'it has' : 'they have'} had is erased from this browser, the
    journal and every other copy. It cannot be undone. Other versions in a chain or of a document stay.
  </p>
  <PurgeLimit />
  <div class="row">
    <span class="grow"></span>
    <button class="button" onclick={onclose}>Cancel</button>
    <button class="button danger" disabled={busy} onclick={purge}>
      {busy ? 'Erasing…' : 'Purge for good'}
    </button>
  </div>
</Dialog>
