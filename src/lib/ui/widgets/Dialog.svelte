<!-- A modal dialog, open for as long as it is mounted. The browser traps and returns the focus. -->
<script lang="ts">
  import type { Snippet } from 'svelte';

  interface Props {
    title: string;
    onclose: () => void;
    /** Without heading or padding. */
    bare?: boolean;
    /** A stray click beside it must not lose what was typed. */
    sticky?: boolean;
    children: Snippet;
  }
  let { title, onclose, bare = false, sticky = false, children }: Props = $props();

  function open(dialog: HTMLDialogElement): () => void {
    const opener = document.activeElement as HTMLElement | null;
    dialog.showModal();
    return () => opener?.focus();
  }
</script>

<dialog
  {@attach open}
  aria-label={title}
  {onclose}
  onmousedown={({ target, currentTarget, detail }) =>
    target === currentTarget && detail < 2 && !sticky && onclose()}
>
  <div class={{ 'stack padded': !bare }}>
    {#if !bare}<h2>{title}</h2>{/if}
    {@render children()}
  </div>
</dialog>

<style>
  dialog {
    width: min(620px, 100vw - 20px);
    max-width: none;
    max-height: 82dvh;
    margin: 12dvh auto auto;
    padding: 0;
    border: 1px solid var(--line-strong);
    border-radius: 12px;
    background: var(--raised);
    color: inherit;
    box-shadow: var(--shadow);
  }

  dialog::backdrop {
    background: #08081059;
  }

  .padded {
    padding: 18px 20px;
  }

  h2 {
    font-size: 15px;
  }
</style>
