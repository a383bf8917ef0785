<script lang="ts">
  import { SvelteMap } from 'svelte/reactivity';
  import type { FragmentEntry } from '../../features/views/document';
  import { words } from '../../shared/format';
  import { firstLine } from '../text/inline';
  import type { Branch } from './tree';
  import Tree from './Tree.svelte';

  let { branch, onshow }: { branch: Branch; onshow: (title: string) => void } = $props();

  /** A bigger section starts closed, and is drawn only when it is opened. */
  const OPEN_UP_TO = 150;
  const TONES: Record<string, string> = { risk: 'warn', claim: 'accent', plan_item: 'good' };
  /** Without its heading and its kind, which the tree shows. */
  function gistOf({ text, path }: FragmentEntry): string {
    const heading = `${path.at(-1)}\n`;
    const body = text.startsWith(heading) ? text.slice(heading.length) : text;
    return firstLine(body.replace(/^Plan item (\d+):/, '$1.'));
  }

  const toggled = new SvelteMap<number, boolean>();
</script>

<ul>
  {#each branch.children as child, index (index)}
    <li>
      {#if 'title' in child}
        {const small = $derived(branch.size <= OPEN_UP_TO || branch.children.length === 1)}
        {const open = $derived(toggled.get(index) ?? small)}
        <details {open} ontoggle={({ currentTarget }) => toggled.set(index, currentTarget.open)}>
          <summary onclick={() => onshow(child.title)}>
            {child.title} <span class="number">{child.size}</span>
          </summary>
          {#if open}<Tree branch={child} {onshow} />{/if}
        </details>
      {:else}
        <a class="row" href="/memory/{child.id}" data-row>
          <span class={['chip', TONES[child.kind]]}>
            {child.kind === 'section_chunk' ? 'Text' : words(child.kind)}
          </span>
          <span class="grow ellipsis">{gistOf(child)}</span>
          <span class="number">#{child.id}</span>
        </a>
      {/if}
    </li>
  {/each}
</ul>

<style>
  summary,
  a {
    padding: 4px 6px;
    border-radius: 6px;
    font-size: 13px;
    cursor: pointer;
  }

  summary {
    font-weight: 550;
  }

  summary::marker {
    color: var(--muted);
    font-size: 10px;
  }

  summary:hover,
  a:hover {
    background: var(--hover);
  }

  details > :global(ul) {
    margin-left: 9px;
    padding-left: 6px;
    border-left: 1px solid var(--line);
  }

  .chip {
    flex: none;
  }
</style>
