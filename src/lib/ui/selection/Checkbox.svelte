<!-- Selects a row. What a finger can hit is far larger than the box. -->
<script lang="ts">
  import type { Selection } from './selection.svelte';

  let { selection, key, label }: { selection: Selection; key: string; label: string } = $props();
</script>

<span class={['checkbox', { idle: selection.size === 0 }]}>
  <input
    type="checkbox"
    aria-label="Select {label}"
    checked={selection.has(key)}
    onclick={({ shiftKey }) => selection.toggle(key, shiftKey)}
  />
  <svg viewBox="0 0 16 16" aria-hidden="true"><path d="m4.5 8.3 2.4 2.4 4.6-5.2" /></svg>
</span>

<style>
  .checkbox {
    --reach: 32px;
    position: relative;
    display: inline-grid;
    flex: none;
    width: 16px;
    height: 16px;
  }

  input {
    position: absolute;
    top: calc(8px - var(--reach) / 2);
    left: calc(8px - var(--reach) / 2);
    width: var(--reach);
    height: var(--reach);
    margin: 0;
    opacity: 0;
    cursor: pointer;
  }

  svg {
    border-radius: 4px;
    box-shadow: inset 0 0 0 1.5px color-mix(in srgb, var(--muted) 70%, transparent);
    fill: none;
    stroke-width: 1.8;
    stroke-linecap: round;
    stroke-linejoin: round;
    pointer-events: none;
  }

  :checked + svg {
    background: var(--accent-solid);
    box-shadow: none;
    stroke: #fff;
  }

  :focus-visible + svg {
    outline: 2px solid var(--accent);
    outline-offset: 1px;
  }

  @media (hover: hover) {
    :global(li:not(:hover, :focus-within)) .idle svg {
      opacity: 0.35;
    }
  }

  @media (pointer: coarse) {
    .checkbox {
      --reach: 44px;
    }
  }

  @media (forced-colors: active) {
    input {
      inset: 0;
      width: 16px;
      height: 16px;
      opacity: 1;
    }

    svg {
      visibility: hidden;
    }
  }
</style>
