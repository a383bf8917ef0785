<!-- The frame of every view: its title bar, an optional toolbar, and what scrolls. -->
<script lang="ts">
  import Menu from '@lucide/svelte/icons/menu';
  import type { Snippet } from 'svelte';
  import { app } from '../app.svelte';
  import { bridgeStatus } from '../status';
  import Dot from '../widgets/Dot.svelte';
  import { menu } from './menu.svelte';

  interface Props {
    title: string;
    parent?: { name: string; href: string };
    actions?: Snippet;
    toolbar?: Snippet;
    children: Snippet;
  }
  let { title, parent, actions, toolbar, children }: Props = $props();
</script>

<svelte:head><title>{title} · Memora</title></svelte:head>

<header class="row">
  <button
    class="button ghost icon menu"
    aria-label="Menu"
    aria-expanded={menu.open}
    onclick={() => (menu.open = true)}
  >
    <Menu size={18} /><Dot tone={bridgeStatus(app.state).tone} />
  </button>
  {#if parent}
    <a class="parent muted" href={parent.href}>{parent.name}</a>
    <span class="parent muted" aria-hidden="true">/</span>
  {/if}
  <h1 class="grow ellipsis">{title}</h1>
  {@render actions?.()}
</header>
{#if toolbar}<div class="toolbar row wrap">{@render toolbar()}</div>{/if}
<!-- svelte-ignore a11y_no_noninteractive_tabindex (the keyboard must be able to scroll it) -->
<div class="body" role="region" aria-label="{title} view" tabindex="0">{@render children()}</div>

<style>
  header {
    flex: none;
    height: 48px;
    padding: 0 calc(var(--gutter) - 6px) 0 var(--gutter);
    border-bottom: 1px solid var(--line);
  }

  .toolbar {
    padding: 9px calc(var(--gutter) - 6px);
    border-bottom: 1px solid var(--line);
  }

  .body {
    position: relative;
    flex: 1;
    min-height: 0;
    overflow: auto;
    outline-offset: -2px;
    container: view / inline-size;
  }

  .menu {
    position: relative;
    display: none;
    margin-left: -6px;
  }

  .menu > :global(span) {
    position: absolute;
    top: 2px;
    right: 0;
  }

  @media (max-width: 760px) {
    .menu {
      display: inline-flex;
    }

    .parent {
      display: none;
    }

    .toolbar {
      flex: none;
      flex-wrap: nowrap;
      overflow-x: auto;
      scrollbar-width: none;
    }

    .toolbar > :global(*) {
      flex-shrink: 0;
    }

    /* A filter that is on must not be scrolled out of sight. */
    .toolbar > :global(.chip) {
      order: -1;
    }
  }
</style>
