<!-- A dialog in which one option is picked, by typing a part of it. -->
<script lang="ts" module>
  export interface Option {
    name: string;
    group?: string;
    count?: number;
    pick: () => unknown;
  }
</script>

<script lang="ts">
  import { Command } from 'bits-ui';
  import { untrack } from 'svelte';
  import { caseless } from '../../text/comparable';
  import Dialog from './Dialog.svelte';

  interface Props {
    title: string;
    /** Undefined while they are read. */
    options: Option[] | undefined;
    /** An option for what was typed, where no other has just that name. */
    other?: (typed: string) => Option;
    onclose: () => void;
  }
  let { title, options, other, onclose }: Props = $props();

  const PER_GROUP = 50;
  const id = $props.id();

  let query = $state('');
  const typed = $derived(query.trim());
  const shown = $derived.by(() => {
    const wanted = caseless(typed);
    const exact = options?.filter(({ name }) => caseless(name) === wanted) ?? [];
    const seen: Record<string, number> = {};
    const similar = (options ?? [])
      .filter((option) => !exact.includes(option))
      .filter(({ name, group = '' }) => caseless(`${group} ${name}`).includes(wanted))
      .filter(({ group = '' }) => (seen[group] = (seen[group] ?? 0) + 1) <= PER_GROUP);
    return [...exact, ...similar, ...(other && typed && exact.length === 0 ? [other(typed)] : [])];
  });

  function choose({ pick }: Pick<Option, 'pick'>): void {
    pick();
    onclose();
  }

  /** What was entered before the options had come. */
  let entered = $state('');
  $effect(() => {
    const [first] = shown;
    if (!options || !first || !entered || entered !== typed) return;
    entered = '';
    untrack(() => choose(first));
  });
</script>

<Dialog {title} {onclose} bare>
  <div class="picker">
    <Command.Root shouldFilter={false} loop vimBindings={false} label={title}>
      <Command.Input
        bind:value={query}
        placeholder="{title}…"
        aria-controls={id}
        onkeydown={({ key }) => {
          if (key === 'Enter' && shown.length === 0) entered = typed;
        }}
        {@attach (input: HTMLElement) => input.focus()}
      />
      <Command.List {id} aria-label="Options" tabindex={0} hidden={shown.length === 0}>
        {#each shown as { name, group, count, pick } (`${group} ${name}`)}
          <Command.Item class="row" value="{group} {name}" onSelect={() => choose({ pick })}>
            {#if group}<span class="group muted small">{group}</span>{/if}
            <span class="grow ellipsis">{name}</span>
            {#if count}<span class="number">{count.toLocaleString('en')}</span>{/if}
          </Command.Item>
        {/each}
      </Command.List>
    </Command.Root>
    {#if options && shown.length === 0}
      <p class="muted">{other ? 'Type a name.' : 'There is none.'}</p>
    {/if}
  </div>
</Dialog>

<style>
  .picker :global {
    input {
      width: 100%;
      height: 52px;
      padding: 0 18px;
      border: 0;
      outline: 0;
      background: none;
      font-size: 16px;
    }

    [role='listbox'] {
      max-height: min(400px, 55dvh);
      padding: 6px;
      overflow-y: auto;
      border-top: 1px solid var(--line);
      scroll-padding: 6px;
    }

    [role='option'] {
      height: 40px;
      padding: 0 12px;
      border-radius: var(--radius);
      cursor: pointer;
    }

    [role='option'][data-selected] {
      background: var(--pressed);
    }
  }

  .group {
    flex: none;
    width: 58px;
  }

  p {
    padding: 14px 18px;
    border-top: 1px solid var(--line);
  }
</style>
