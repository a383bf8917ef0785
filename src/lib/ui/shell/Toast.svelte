<script lang="ts">
  import X from '@lucide/svelte/icons/x';
  import Inline from '../text/Inline.svelte';
  import { toasts } from '../toasts.svelte';

  const toast = $derived(toasts.current);
</script>

<div class="place" aria-live="polite">
  {#if toast}
    <div class={['toast row', { failed: toast.failed }]} role={toast.failed ? 'alert' : undefined}>
      <p><Inline text={toast.text} /></p>
      {#if toast.undo}
        <button class="button slim" onclick={() => toasts.undo()}>
          Undo <kbd aria-hidden="true">Z</kbd>
        </button>
      {/if}
      <button class="button ghost slim" aria-label="Dismiss" onclick={() => toasts.dismiss()}>
        <X size={14} />
      </button>
    </div>
  {/if}
</div>

<style>
  .place {
    position: fixed;
    z-index: 30;
    right: 20px;
    bottom: 20px;
    max-width: min(480px, 100vw - 40px);
  }

  .toast {
    padding: 8px 6px 8px 14px;
    border: 1px solid var(--line-strong);
    border-radius: 10px;
    background: var(--raised);
    font-size: 13px;
    overflow-wrap: anywhere;
    box-shadow: var(--shadow);
  }

  .failed {
    border-color: var(--bad);
  }
</style>
