<script lang="ts">
  import { goto } from '$app/navigation';
  import FolderOpen from '@lucide/svelte/icons/folder-open';
  import Hash from '@lucide/svelte/icons/hash';
  import Keyboard from '@lucide/svelte/icons/keyboard';
  import Plus from '@lucide/svelte/icons/plus';
  import Search from '@lucide/svelte/icons/search';
  import SunMoon from '@lucide/svelte/icons/sun-moon';
  import { Command } from 'bits-ui';
  import { tick } from 'svelte';
  import { app } from '../app.svelte';
  import { Live } from '../live.svelte';
  import KindIcon from '../memory/KindIcon.svelte';
  import { preferences } from '../preferences.svelte';
  import { projectHref } from '../project/address';
  import { firstLine } from '../text/inline';
  import { theme } from '../theme.svelte';
  import { VIEWS, type View } from './views';

  let { query = $bindable(), onclose }: { query: string; onclose: () => void } = $props();

  interface Entry {
    name: string;
    icon: View['icon'];
    keys?: string[];
    run: () => unknown;
  }

  const ENTRIES: Entry[] = [
    { name: 'Write a memory', icon: Plus, keys: ['C'], run: () => (app.composing = 'note') },
    { name: 'Write a TODO', icon: Plus, run: () => (app.composing = 'todo') },
    { name: 'Write an issue', icon: Plus, run: () => (app.composing = 'issue') },
    ...VIEWS.map(({ name, icon, key, href }) => ({
      name: `Go to ${name}`,
      icon,
      keys: ['G', key.toUpperCase()],
      run: () => goto(href),
    })),
    {
      name: 'Switch between the light and dark theme',
      icon: SunMoon,
      run: () => preferences.change({ theme: theme.dark ? 'light' : 'dark' }),
    },
    {
      name: 'Keyboard shortcuts',
      icon: Keyboard,
      keys: ['?'],
      run: () => (app.overlay = 'shortcuts'),
    },
  ];

  const projects = $derived(
    (app.overview?.projects ?? []).map(({ name }): Entry => ({
      name: `Open the project ${name}`,
      icon: FolderOpen,
      run: () => goto(projectHref(name)),
    })),
  );

  const text = $derived(query.trim());
  const entries = $derived.by((): Entry[] => {
    const parts = text.toLowerCase().split(/\s+/);
    const id = /^#?([1-9]\d*)$/.exec(text)?.[1];
    const search = () => goto(`/?q=${encodeURIComponent(text)}`);
    return [
      ...(id ? [{ name: `Open #${id}`, icon: Hash, run: () => goto(`/memory/${id}`) }] : []),
      ...[...ENTRIES, ...projects].filter(({ name }) =>
        parts.every((part) => name.toLowerCase().includes(part)),
      ),
      ...(text ? [{ name: `Search for “${text}”`, icon: Search, run: search }] : []),
    ];
  });
  const hits = new Live('app_list', () => (text.length > 1 ? { query: text, limit: 6 } : null));

  async function choose(run: Entry['run']): Promise<void> {
    onclose();
    // Closing gives the focus back, which must come before whatever opens next takes it.
    await tick();
    run();
  }
</script>

<Command.Root shouldFilter={false} loop vimBindings={false} label="Command or search">
  <Command.Input
    bind:value={query}
    placeholder="Search memories, or type a command or #42"
    aria-controls="commands"
    {@attach (input: HTMLElement) => input.focus()}
  />
  <Command.List id="commands" aria-label="Results" tabindex={0}>
    {#each entries as entry (entry.name)}
      <Command.Item class="row" value={entry.name} onSelect={() => choose(entry.run)}>
        <span class="row muted"><entry.icon size={16} /></span>
        <span class="grow ellipsis">{entry.name}</span>
        {#each entry.keys ?? [] as key, index (index)}<kbd aria-hidden="true">{key}</kbd>{/each}
      </Command.Item>
    {/each}
    {#each hits.value?.cards ?? [] as { id, kind, text } (id)}
      <Command.Item class="row" value="#{id}" onSelect={() => choose(() => goto(`/memory/${id}`))}>
        <KindIcon {kind} />
        <span class="grow ellipsis">{firstLine(text)}</span>
        <span class="number">#{id}</span>
      </Command.Item>
    {/each}
  </Command.List>
</Command.Root>

<style>
  :global([data-command-list]) {
    max-height: min(440px, 60dvh);
    padding: 6px;
    overflow-y: auto;
    border-top: 1px solid var(--line);
    scroll-padding: 6px;
  }

  :global([data-command-item]) {
    height: 38px;
    padding: 0 12px;
    border-radius: var(--radius);
    cursor: pointer;
  }

  :global([data-command-item][data-selected]) {
    background: var(--pressed);
  }
</style>
