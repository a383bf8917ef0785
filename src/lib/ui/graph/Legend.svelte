<!-- What the shapes and lines mean. A line's entry also hides and shows its edges. -->
<script lang="ts">
  import { EDGE_TYPES, type EdgeType } from '../../model/edges';
  import type { AppKind } from '../../model/kinds';
  import { words } from '../../shared/format';
  import KindIcon from '../memory/KindIcon.svelte';
  import { KIND_NAMES } from '../memory/kinds';
  import { EDGE_STYLES } from './edge-styles';

  let { hidden, ontoggle }: { hidden: EdgeType[]; ontoggle: (type: EdgeType) => void } = $props();
</script>

<div class="legend row" role="group" aria-label="Legend">
  {#each Object.keys(KIND_NAMES) as AppKind[] as kind (kind)}
    <span class="row">
      <span class="row" aria-hidden="true"><KindIcon {kind} /></span>{KIND_NAMES[kind]}
    </span>
  {/each}
  <span class="grow"></span>
  {#each EDGE_TYPES as type (type)}
    {const { colour, width, dash, arrow } = EDGE_STYLES[type]}
    <button class="row" aria-pressed={!hidden.includes(type)} onclick={() => ontoggle(type)}>
      <svg width="20" height="10" aria-hidden="true" style:color="var(--{colour})">
        <path
          d="M0 5h18"
          stroke="currentColor"
          stroke-width={width}
          stroke-dasharray={dash?.join()}
        />
        {#if arrow}<path d="M14 2l6 3-6 3z" fill="currentColor" />{/if}
      </svg>
      {words(type)}
    </button>
  {/each}
</div>

<style>
  .legend {
    gap: 2px;
    padding: 4px 8px 0;
    flex-wrap: wrap;
    color: var(--muted);
    font-size: 12px;
    white-space: nowrap;
  }

  .legend > .row {
    gap: 5px;
    height: 26px;
    padding: 0 6px;
    border-radius: 5px;
  }

  button:hover {
    background: var(--hover);
  }

  [aria-pressed='false'] {
    text-decoration: line-through;
  }

  [aria-pressed='false'] svg {
    opacity: 0.25;
  }

  @container view (max-width: 720px) {
    .legend {
      flex-wrap: nowrap;
      overflow-x: auto;
    }
  }
</style>
