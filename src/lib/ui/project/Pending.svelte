<!-- An entry of a project's home that is dealt with in Review. -->
<script lang="ts">
  import type { Snippet } from 'svelte';

  interface Props {
    label: string;
    tone: string;
    detail: string;
    action: string;
    href: string;
    children: Snippet;
  }
  let { label, tone, detail, action, href, children }: Props = $props();
</script>

<li>
  {@render children()}
  <div class="row">
    <span class="chip {tone}">{label}</span>
    <span class="muted small grow ellipsis">{detail}</span>
    <a class="button slim" {href} data-row>{action}</a>
  </div>
</li>

<style>
  li {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 6px;
    padding: 10px 10px 8px 14px;
    font-size: 13.5px;
  }

  li:not(:first-child) {
    border-top: 1px solid var(--line);
  }

  .chip {
    flex: none;
  }
</style>
