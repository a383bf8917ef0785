<!-- What a project's agents believe, and what needs a person. -->
<script lang="ts">
  import { goto } from '$app/navigation';
  import { page } from '$app/state';
  import FolderOpen from '@lucide/svelte/icons/folder-open';
  import type { Card } from '../../features/views/cards';
  import type { MemoryDetail } from '../../features/views/detail';
  import type { HomeList } from '../../features/views/home';
  import { refTo } from '../../shared/calls';
  import { count } from '../../shared/format';
  import { app } from '../app.svelte';
  import { Live } from '../live.svelte';
  import { WaitingSuggestions } from '../review/waiting.svelte';
  import View from '../shell/View.svelte';
  import Empty from '../widgets/Empty.svelte';
  import Problem from '../widgets/Problem.svelte';
  import { projectHref } from './address';
  import Briefing from './Briefing.svelte';
  import Manage from './Manage.svelte';
  import Needs from './Needs.svelte';
  import Rejections from './Rejections.svelte';
  import Retire from './Retire.svelte';
  import Rules from './Rules.svelte';
  import Warnings from './Warnings.svelte';

  let { project }: { project: string } = $props();

  const MORE = 25;

  let most = $state<Partial<Record<HomeList, number>>>({});
  let outdating = $state.raw<MemoryDetail>();

  const live: Live<'app_home'> = new Live('app_home', () => ({
    project,
    drifted: check?.findings.flatMap(({ id, drift }) => (id && drift?.length ? id : [])),
    most,
  }));
  const home = $derived(live.value);
  const isOwn = (kept: { project: string }): boolean =>
    (home?.names ?? [project]).includes(kept.project);
  /** The latest, where the project has several checkouts. */
  const check = $derived(app.state.hub?.checks?.find(isOwn));
  const waiting = new WaitingSuggestions();

  // An earlier name leads here too, and so does a rename on another device.
  $effect(() => {
    if (home && home.name !== project)
      void goto(projectHref(home.name) + page.url.search, { replaceState: true });
  });

  const onmore = (list: HomeList) => (most[list] = (most[list] ?? 0) + MORE);
  const onoutdate = async (card: Card) =>
    (outdating = await app.attempt('app_memory', { memory_id: refTo(card) }));
</script>

<View title={project} parent={{ name: 'Projects', href: '/projects' }}>
  {#snippet actions()}
    {#if !live.failure}<Manage {project} />{/if}
  {/snippet}
  {#snippet toolbar()}
    <a class="button" href="/?project={project}">
      {home ? count(home.memories, 'memory', 'memories') : 'Memories'}
    </a>
    <a class="button" href="/work?project={project}">
      TODOs and issues{#if home?.work}<span class="number">
          {home.work.toLocaleString('en')}
        </span>{/if}
    </a>
    <a class="button" href="/graph?project={project}">Graph</a>
    <a class="button" href="/timeline?project={project}">Timeline</a>
  {/snippet}
  {#if live.failure}
    <Empty icon={FolderOpen} title="This project cannot be shown">
      <p>{live.failure.message}</p>
      <a class="button" href="/projects">See all projects</a>
    </Empty>
  {:else if home}
    <div class="halves">
      <div class="stack">
        <h2>What needs you</h2>
        <Problem message={waiting.problem} />
        <Needs {home} {check} suggestions={waiting.all?.filter(isOwn)} {onmore} {onoutdate} />
        <Warnings warned={home.warned} onmore={() => onmore('warned')} {onoutdate} />
      </div>
      <div class="stack">
        <h2>What your agent believes</h2>
        <Briefing {project} {check} />
        <Rules rules={home.rules} onmore={() => onmore('rules')} />
        <Rejections rejections={home.rejections} onmore={() => onmore('rejections')} {onoutdate} />
      </div>
    </div>
  {/if}
</View>

{#if outdating}<Retire memory={outdating} onclose={() => (outdating = undefined)} />{/if}

<style>
  .halves {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    align-items: start;
    gap: 36px 32px;
    max-width: 1320px;
    margin: 0 auto;
    padding: 22px var(--gutter) 64px;
  }

  .stack {
    gap: 20px;
  }

  h2 {
    margin-bottom: -6px;
    font-size: 16px;
    letter-spacing: -0.01em;
  }

  @container view (min-width: 860px) {
    .halves {
      grid-template-columns: repeat(2, minmax(0, 1fr));
      padding-inline: 28px;
    }
  }
</style>
