<!-- What a message may have meant. A click leads to a proposal, and changes nothing yet. -->
<script lang="ts">
  import type { Choice, Turn } from '../../model/conversation';
  import { param } from '../url';
  import { session } from './session.svelte';

  let { turn, choices }: { turn: Turn; choices: Choice[] } = $props();
</script>

<div class="row wrap" role="group" aria-label="Choices">
  {#each choices as { label, call }, index (index)}
    <button
      class="button"
      disabled={Boolean(session.open)}
      onclick={() => session.askAgain(turn, param('project'), call)}
    >
      {label}
    </button>
  {/each}
</div>

<style>
  button {
    max-width: 100%;
    height: auto;
    min-height: 30px;
    padding-block: 5px;
    text-align: left;
    white-space: normal;
    overflow-wrap: anywhere;
  }
</style>
