<script lang="ts">
  import type { Snippet } from 'svelte';
  import Inline from '../text/Inline.svelte';

  interface Props {
    name: string;
    about?: string;
    /** Beside the name. */
    children?: Snippet;
    below?: Snippet;
  }
  let { name, about, children, below }: Props = $props();
</script>

<div class="setting stack">
  <div class="row wrap">
    <div class="words">
      <h3>{name}</h3>
      {#if about}<p class="muted small"><Inline text={about} /></p>{/if}
    </div>
    <div class="row wrap small">{@render children?.()}</div>
  </div>
  {@render below?.()}
</div>

<style>
  .setting {
    padding: 13px 16px;
  }

  .setting:not(:last-child) {
    border-bottom: 1px solid var(--line);
  }

  .words {
    flex: 1 1 200px;
    min-width: 0;
    margin-right: 16px;
    overflow-wrap: anywhere;
  }

  h3 {
    font-size: 13.5px;
    font-weight: 500;
  }
</style>
