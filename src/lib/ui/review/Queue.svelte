<script lang="ts">
  import { firstLine } from '../text/inline';
  import { ITEM_KINDS, type Item } from './items';

  interface Props {
    items: Item[];
    chosen: string;
    onchoose: (key: string) => void;
  }
  let { items, chosen, onchoose }: Props = $props();
  let list: HTMLElement;

  $effect(() => {
    // On a phone the queue is below the question, and scrolling to it would hide that.
    if (chosen && list.scrollHeight > list.clientHeight)
      list.querySelector('[aria-current=true]')?.scrollIntoView({ block: 'nearest' });
  });
</script>

<ul bind:this={list} aria-label="Open questions">
  {#each items as { key, kind, older, newer, preview } (key)}
    <li>
      <button aria-current={key === chosen} onclick={() => onchoose(key)}>
        <span class="row">
          <span class="grow small" style:color="var(--{ITEM_KINDS[kind].tone})">
            {ITEM_KINDS[kind].name}
          </span>
          <span class="number">#{older} · #{newer}</span>
        </span>
        <span class="clamp">{firstLine(preview)}</span>
      </button>
    </li>
  {/each}
</ul>

<style>
  ul {
    padding: 6px;
    overflow-y: auto;
    border-right: 1px solid var(--line);
  }

  button {
    display: grid;
    gap: 2px;
    width: 100%;
    padding: 9px 12px;
    border-radius: var(--radius);
    font-size: 13px;
  }

  button:hover {
    background: var(--hover);
  }

  [aria-current='true'] {
    background: var(--pressed);
  }

  .small {
    font-weight: 550;
  }
</style>
