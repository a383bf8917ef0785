<script lang="ts">
  import { page } from '$app/state';
  import Download from '@lucide/svelte/icons/download';
  import Search from '@lucide/svelte/icons/search';
  import { app } from '../app.svelte';
  import { device } from '../device.svelte';
  import { bytes } from '../../shared/format';
  import { MOD_KEY } from '../keys';
  import { bridgeStatus, modelsStatus, type Status } from '../status';
  import { syncStatus } from '../sync/status';
  import Dot from '../widgets/Dot.svelte';
  import Projects from './Projects.svelte';
  import { VIEWS, type View } from './views';

  const section = $derived(
    page.params.name ? '' : `/${page.url.pathname.split('/')[1]}`.replace('/memory', '/'),
  );
  const countOf = (name: NonNullable<View['count']>): number =>
    (app.overview?.[name] ?? 0) + (name === 'review' ? (app.state.hub?.suggestions ?? 0) : 0);
  const usage = $derived(device.estimate?.usage);
  const statuses = $derived<Record<string, Status>>({
    Bridge: bridgeStatus(app.state),
    ...(app.state.sync && { Sync: syncStatus(app.state) }),
    Models: modelsStatus(app.state),
    Storage: {
      tone: device.persistent ? 'good' : 'quiet',
      text: usage === undefined ? '–' : bytes(usage),
    },
  });
</script>

<a class="brand row" href="/"><img src="/icon.svg" alt="" width="22" height="22" />Memora</a>

<button class="item row" onclick={() => (app.overlay = 'palette')}>
  <Search size={16} /><span class="grow">Jump to…</span><kbd aria-hidden="true">{MOD_KEY} K</kbd>
</button>

<!-- What loads later goes below the views, or it would move them from under the pointer. -->
<nav aria-label="Views">
  {#each [false, true] as minor (minor)}
    <ul>
      {#each VIEWS.filter((view) => Boolean(view.minor) === minor) as view (view.href)}
        {const count = $derived(view.count && countOf(view.count))}
        <li>
          <a
            class="item row"
            href={view.href}
            aria-current={section === view.href ? 'page' : undefined}
          >
            <view.icon size={16} />
            <span class="grow">{view.name}</span>
            {#if count}
              <span class={['number', { due: view.count === 'review' }]}>
                {count.toLocaleString('en')}
              </span>
            {/if}
          </a>
        </li>
      {/each}
    </ul>
  {/each}
</nav>
<div class="projects"><Projects /></div>

{#if device.installPrompt}
  <button class="item row" onclick={() => device.install()}>
    <Download size={16} />Install app
  </button>
{/if}
<a class="status" href="/settings">
  {#each Object.entries(statuses) as [name, { tone, text }] (name)}
    <span class="row"><Dot {tone} /><span class="grow">{name}</span>{text}</span>
  {/each}
</a>

<style>
  .brand {
    flex: none;
    height: 44px;
    padding: 0 8px;
    font-size: 15px;
    font-weight: 620;
    letter-spacing: -0.01em;
  }

  nav {
    display: grid;
    gap: 16px;
    padding: 6px 0 16px;
  }

  .projects {
    flex: 1;
    min-height: 60px;
    margin: 0 -3px 8px;
    padding: 0 3px;
    overflow-y: auto;
  }

  .item,
  .projects :global(.item) {
    flex: none;
    gap: 10px;
    height: 31px;
    margin-bottom: 1px;
    padding: 0 10px;
    border-radius: var(--radius);
    color: var(--muted);
    font-size: 13.5px;
    font-weight: 500;
  }

  .item:hover,
  .projects :global(.item:hover),
  .status:hover {
    background: var(--hover);
  }

  .item[aria-current],
  .projects :global(.item[aria-current]) {
    background: var(--pressed);
    color: var(--text);
  }

  .due {
    margin-right: -5px;
    padding: 0 6px;
    border-radius: 9px;
    background: var(--accent-solid);
    color: #fff;
    font-size: 11.5px;
  }

  .status {
    display: grid;
    gap: 4px;
    padding: 8px 10px 8px 14px;
    border-radius: var(--radius);
    color: var(--muted);
    font-size: 12px;
  }
</style>
