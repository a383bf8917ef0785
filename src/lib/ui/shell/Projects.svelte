<!-- The largest projects in the sidebar, by name, and the one that is open. -->
<script lang="ts">
  import { page } from '$app/state';
  import { GLOBAL_PROJECT } from '../../model/projects';
  import { app } from '../app.svelte';
  import { projectHref } from '../project/address';

  const SHOWN = 5;

  const open = $derived(page.params.name);
  const names = $derived(
    (app.overview?.projects ?? [])
      .map(({ name }) => name)
      .filter((name) => name !== GLOBAL_PROJECT)
      .filter((name, place) => place < SHOWN || name === open)
      .sort(),
  );
</script>

{#if names.length > 0}
  <nav aria-label="Projects">
    <p class="heading" aria-hidden="true">Projects</p>
    <ul>
      {#each names as name (name)}
        <li>
          <a
            class="item row"
            href={projectHref(name)}
            aria-current={name === open ? 'page' : undefined}
          >
            <span class="initial" aria-hidden="true">{name[0]}</span>
            <span class="grow ellipsis">{name}</span>
          </a>
        </li>
      {/each}
    </ul>
  </nav>
{/if}

<style>
  p {
    padding: 0 10px 4px;
  }

  .initial {
    flex: none;
    width: 16px;
    border-radius: 4px;
    background: var(--accent-solid);
    color: #fff;
    font-size: 10px;
    font-weight: 650;
    line-height: 16px;
    text-align: center;
    text-transform: uppercase;
  }
</style>
