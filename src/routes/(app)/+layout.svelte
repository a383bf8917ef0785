<script lang="ts">
  import { afterNavigate } from '$app/navigation';
  import { app } from '$lib/ui/app.svelte';
  import Composer from '$lib/ui/memory/Composer.svelte';
  import { ignoreRepeats } from '$lib/ui/once';
  import Gate from '$lib/ui/shell/Gate.svelte';
  import { menu } from '$lib/ui/shell/menu.svelte';
  import Notices from '$lib/ui/shell/Notices.svelte';
  import Palette from '$lib/ui/shell/Palette.svelte';
  import ShortcutList from '$lib/ui/shell/ShortcutList.svelte';
  import Shortcuts from '$lib/ui/shell/Shortcuts.svelte';
  import Sidebar from '$lib/ui/shell/Sidebar.svelte';
  import Toast from '$lib/ui/shell/Toast.svelte';
  import Upkeep from '$lib/ui/shell/Upkeep.svelte';
  import '$lib/ui/styles/base.css';
  import '$lib/ui/styles/controls.css';
  import DropTarget from '$lib/ui/transfer/DropTarget.svelte';
  import '@fontsource-variable/inter/wght.css';

  let { children } = $props();

  // While another tab takes the database over, the view stays, and with it whatever is being typed.
  let shown = $state(false);
  $effect(() => {
    if (app.state.phase !== 'starting') shown = app.usable;
  });

  $effect(ignoreRepeats);
  afterNavigate(() => (menu.open = false));
</script>

<svelte:head>
  <link rel="manifest" href="/manifest.webmanifest" />
  <link rel="apple-touch-icon" href="/icon-maskable.png" />
  <meta name="theme-color" content="#f4f4f6" media="(prefers-color-scheme: light)" />
  <meta name="theme-color" content="#0c0d10" media="(prefers-color-scheme: dark)" />
</svelte:head>

<div class="shell">
  <aside class={{ open: menu.open }}><Sidebar /></aside>
  {#if menu.open}
    <button class="scrim" aria-label="Close the menu" onclick={() => (menu.open = false)}></button>
  {/if}
  <main>
    {#if shown}
      <Notices />
      {@render children()}
    {:else}
      <Gate />
    {/if}
  </main>
</div>

<!-- These work before the store is open. What they ask for waits for it. -->
<Shortcuts />
<DropTarget />
{#if app.overlay === 'palette'}<Palette />{:else if app.overlay}<ShortcutList />{/if}
{#if shown && app.composing}<Composer />{/if}
<Toast />
<Upkeep />

<style>
  .shell {
    display: grid;
    grid-template: 100dvh / 228px minmax(0, 1fr);
  }

  aside {
    display: flex;
    flex-direction: column;
    padding: 10px;
    overflow-y: auto;
    background: var(--canvas);
  }

  main {
    display: flex;
    flex-direction: column;
    margin: 8px 8px 8px 0;
    overflow: hidden;
    border: 1px solid var(--line);
    border-radius: 10px;
    background: var(--surface);
    box-shadow: 0 1px 3px #0000000a;
  }

  .scrim {
    position: fixed;
    z-index: 19;
    inset: 0;
    background: #08081066;
  }

  @media (max-width: 760px) {
    .shell {
      grid-template-columns: minmax(0, 1fr);
    }

    aside {
      position: fixed;
      z-index: 20;
      inset: 0 auto 0 0;
      width: 264px;
      visibility: hidden;
      translate: -100%;
      transition:
        translate 0.18s,
        visibility 0.18s;
    }

    aside.open {
      visibility: visible;
      translate: 0;
    }

    main {
      margin: 0;
      border: 0;
      border-radius: 0;
    }
  }
</style>
