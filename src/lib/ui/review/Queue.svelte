<script lang="ts">
  import type { Question } from '../../features/review/questions';
  import Checkbox from '../selection/Checkbox.svelte';
  import type { Selection } from '../selection/selection.svelte';
  import { firstLine } from '../text/inline';
  import { QUESTION_KINDS } from './kinds';

  interface Props {
    questions: Question[];
    selection: Selection;
    chosen: string;
    onchoose: (key: string) => void;
  }
  let { questions, selection, chosen, onchoose }: Props = $props();
  let list: HTMLElement;

  $effect(() => {
    // On a phone the queue is below the question, and scrolling to it would hide that.
    if (chosen && list.scrollHeight > list.clientHeight)
      list.querySelector('[aria-current=true]')?.scrollIntoView({ block: 'nearest' });
  });
</script>

<ul bind:this={list} aria-label="Open questions">
  {#each questions as { key, kind, older, newer } (key)}
    <li class={{ chosen: key === chosen }}>
      <Checkbox {selection} {key} label="#{older.id} and #{newer.id}" />
      <button aria-current={key === chosen} onclick={() => onchoose(key)}>
        <span class="row">
          <span class="grow small" style:color="var(--{QUESTION_KINDS[kind].tone})">
            {QUESTION_KINDS[kind].name}
          </span>
          <span class="number">#{older.id} · #{newer.id}</span>
        </span>
        <span class="clamp">{firstLine(newer.words)}</span>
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

  li {
    display: grid;
    grid-template-columns: auto minmax(0, 1fr);
    align-items: center;
    padding-left: 10px;
    border-radius: var(--radius);
  }

  button {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 2px;
    padding: 9px 12px;
    border-radius: var(--radius);
    font-size: 13px;
  }

  li:hover {
    background: var(--hover);
  }

  li.chosen {
    background: var(--pressed);
  }

  .small {
    font-weight: 550;
  }
</style>
