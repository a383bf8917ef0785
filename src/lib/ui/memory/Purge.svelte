<script lang="ts">
  import { app } from '../app.svelte';
  import { toasts } from '../toasts.svelte';
  import Dialog from '../widgets/Dialog.svelte';

  interface Props {
    id: number;
    /** It is a document, or a part of one. */
    document?: boolean;
    onclose: () => void;
    onpurged?: () => unknown;
  }
  let { id, document, onclose, onpurged }: Props = $props();
  let busy = $state(false);

  async function purge(): Promise<void> {
    const [memory_id, done] = [id, onpurged];
    busy = true;
    const result = await app.attempt('memory_purge', { memory_id });
    onclose();
    if (!result) return;
    toasts.say(`Memory ${memory_id} is erased.`);
    done?.();
  }
</script>

<Dialog title="Erase #{id} everywhere?" {onclose}>
  <p class="muted">
    Every text that this memory has had is erased from this browser, the journal and every other
    copy. It cannot be undone. {document
      ? 'It is part of a document, so every version of the document that holds this text goes too, with all its fragments.'
      : 'Other versions in its chain stay.'}
  </p>
  <div class="row">
    <span class="grow"></span>
    <button class="button" onclick={onclose}>Cancel</button>
    <button class="button danger" disabled={busy} onclick={purge}>Purge for good</button>
  </div>
</Dialog>
