<!-- The same shapes and colours as in the graph. -->
<script lang="ts">
  import type { AppKind } from '../../model/kinds';
  import { KIND_NAMES } from './kinds';

  let { kind, hollow = false }: { kind: AppKind; hollow?: boolean } = $props();

  const SHAPES: Record<AppKind, string> = {
    note: 'M7 3a4 4 0 1 0 0 8a4 4 0 0 0 0-8z',
    todo: 'M3.2 3.2h7.6v7.6H3.2z',
    issue: 'M7 2.2 11.8 7 7 11.8 2.2 7z',
    document: 'M4.6 2.8h4.8L11.8 7l-2.4 4.2H4.6L2.2 7z',
    fragment: 'M7 3.4 11 10.4H3z',
  };
</script>

<svg width="14" height="14" role="img" aria-label={KIND_NAMES[kind]} style:color="var(--{kind})">
  <path
    d={SHAPES[kind]}
    fill={hollow ? 'none' : 'currentColor'}
    stroke="currentColor"
    stroke-width="1.4"
    stroke-linejoin="round"
  />
</svg>
