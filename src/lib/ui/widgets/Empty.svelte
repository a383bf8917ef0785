<script lang="ts">
  import type { Component, Snippet } from 'svelte';

  interface Props {
    icon: Component<{ size?: number }>;
    title: string;
    children?: Snippet;
  }
  let { icon: Icon, title, children }: Props = $props();
</script>

<div class="empty">
  <span class="icon"><Icon size={20} /></span>
  <h2>{title}</h2>
  <div class="stack muted">{@render children?.()}</div>
</div>

<style>
  .empty {
    display: grid;
    justify-items: center;
    gap: 6px;
    max-width: 440px;
    margin: 0 auto;
    padding: 16vh var(--gutter) 40px;
    text-align: center;
    text-wrap: balance;
  }

  .icon {
    display: grid;
    place-items: center;
    width: 44px;
    height: 44px;
    margin-bottom: 8px;
    border: 1px solid var(--line);
    border-radius: 12px;
    background: var(--sunken);
    color: var(--muted);
  }

  h2 {
    font-size: 15px;
  }

  .stack {
    align-items: center;
  }
</style>
