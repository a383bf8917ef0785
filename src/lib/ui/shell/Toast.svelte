<script lang="ts">
  import X from '@lucide/svelte/icons/x';
  import { app, whyNoUndo } from '../app.svelte';
  import { Live } from '../live.svelte';
  import Inline from '../text/Inline.svelte';
  import { toasts } from '../toasts.svelte';

  const toast = $derived(toasts.current);
  const since = new Live('app_overtaken', () => (toast?.write ? { request: toast.write } : null));
  const overtaken = $derived(since.answered?.request === toast?.write && since.value?.by);
</script>

<div class="place" aria-live="polite">
  {#if toast}
    <div
      class={['toast row', { failed: toast.failed }]}
      role={toast.failed ? 'alert' : undefined}
      onfocusin={() => toasts.hold()}
      onfocusout={() => toasts.release()}
    >
      <p>
        <Inline text={toast.text} />
        {#if overtaken}<span class="muted">{whyNoUndo(overtaken)}</span>{/if}
      </p>
      {#if toast.undo && !overtaken}
        <button class="button slim" onclick={() => app.undo()}>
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
    bottom: max(20px, var(--bar-height, 0px));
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
