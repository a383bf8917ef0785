<script lang="ts">
  import type { Tone } from '../status';

  let { tone }: { tone: Tone } = $props();
</script>

<span class={tone}></span>

<style>
  span {
    flex: none;
    width: 7px;
    height: 7px;
    border-radius: 50%;
    background: var(--muted);
    opacity: 0.6;
  }

  .good {
    background: var(--todo);
    opacity: 1;
  }

  .busy {
    background: var(--issue);
    opacity: 1;
  }

  .bad {
    background: var(--bad);
    opacity: 1;
  }
</style>
