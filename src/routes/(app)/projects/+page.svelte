<script lang="ts">
  import { count } from '$lib/shared/format';
  import { Live } from '$lib/ui/live.svelte';
  import { projectHref } from '$lib/ui/project/address';
  import Sample from '$lib/ui/sample/Sample.svelte';
  import View from '$lib/ui/shell/View.svelte';
  import Empty from '$lib/ui/widgets/Empty.svelte';
  import Problem from '$lib/ui/widgets/Problem.svelte';
  import FolderOpen from '@lucide/svelte/icons/folder-open';

  const live = new Live('projects_list', () => ({}));
</script>

<View title="Projects">
  {#if live.failure}
    <div class="column"><Problem message={live.failure.message} /></div>
  {:else if live.value?.projects.length}
    <div class="column">
      <ul class="card" aria-label="Projects">
        {#each live.value.projects as { name, memories, remotes, folders } (name)}
          <li>
            <a class="row" href={projectHref(name)} data-row>
              <span class="grow">
                <strong class="ellipsis">{name}</strong>
                <span class="muted small ellipsis">
                  {name === 'global'
                    ? 'What the agents of every project see'
                    : (remotes.at(-1) ?? folders.at(-1) ?? '')}
                </span>
              </span>
              <span class="number">{count(memories, 'memory', 'memories')}</span>
            </a>
          </li>
        {/each}
      </ul>
    </div>
  {:else if live.value}
    <Empty icon={FolderOpen} title="No projects yet">
      A repository becomes a project when an agent first saves something there.
      <Sample />
    </Empty>
  {/if}
</View>

<style>
  ul {
    overflow: hidden;
  }

  li + li {
    border-top: 1px solid var(--line);
  }

  a {
    min-height: 58px;
    padding: 8px 16px;
    outline-offset: -2px;
  }

  a:hover {
    background: var(--hover);
  }

  .ellipsis {
    display: block;
  }

  strong {
    font-weight: 550;
  }
</style>
