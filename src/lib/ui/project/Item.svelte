<!-- A memory in a list of a project's home: what it says, and below that its marks and buttons. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import type { Card } from '../../features/views/cards';
  import { GLOBAL_PROJECT } from '../../model/projects';
  import { gist } from '../text/inline';
  import Inline from '../text/Inline.svelte';

  interface Props {
    card: Card;
    /** In place of its text. */
    children?: Snippet;
    marks?: Snippet;
    actions?: Snippet;
  }
  let { card, children, marks, actions }: Props = $props();
</script>

<li>
  {#if children}
    {@render children()}
  {:else}
    <p class="clamp" dir="auto"><Inline text={gist(card.text)} mentions={card.mentions} /></p>
  {/if}
  <div class="row wrap foot">
    <a class="number" href="/memory/{card.id}" data-row>#{card.id}</a>
    {#if card.project === GLOBAL_PROJECT}<span class="chip">global</span>{/if}
    {@render marks?.()}
    <span class="row actions">{@render actions?.()}</span>
  </div>
</li>

<style>
  li {
    position: relative;
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 4px;
    padding: 10px 10px 8px 14px;
    font-size: 13.5px;
    overflow-wrap: anywhere;
    --lines: 3;
  }

  li:not(:first-child) {
    border-top: 1px solid var(--line);
  }

  .foot {
    gap: 4px 8px;
    min-height: 24px;
  }

  a {
    min-width: 24px;
    line-height: 24px;
  }

  a:hover {
    color: var(--accent);
    text-decoration: underline;
  }

  .actions {
    gap: 4px;
    margin-left: auto;
  }
</style>
