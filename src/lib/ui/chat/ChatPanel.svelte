<!-- The conversation beside the graph. Its code is fetched when it is first opened. -->
<script lang="ts">
  import X from '@lucide/svelte/icons/x';
  import { param, setParams } from '../url';
  import Problem from '../widgets/Problem.svelte';
</script>

{#if param('chat')}
  <section aria-label="Chat">
    {#await Promise.all( [import('./Chat.svelte'), import('./Conversations.svelte')] ) then [{ default: Chat }, { default: Conversations }]}
      <div class="row bar">
        <h2 class="grow">Chat</h2>
        <Conversations />
        <button
          class="button ghost icon"
          aria-label="Close the chat"
          onclick={() => setParams({ chat: undefined })}
        >
          <X size={16} />
        </button>
      </div>
      <Chat onfocus={(node) => setParams({ node, open: undefined }, true)} />
    {:catch}
      <Problem message="The chat could not be loaded. Reload the page." />
    {/await}
  </section>
{/if}

<style>
  section {
    --gutter: 14px;
    display: grid;
    flex: none;
    grid-template: auto minmax(0, 1fr) / minmax(0, 1fr);
    width: 380px;
    border-left: 1px solid var(--line);
  }

  .bar {
    gap: 2px;
    padding: 8px 8px 6px var(--gutter);
  }

  /* Two panels would leave no room for the graph. */
  @container view (max-width: 1300px) {
    :global([aria-label='Chosen memory']:has(+ [aria-label='Chat'])) {
      display: none;
    }
  }

  @container view (max-width: 720px) {
    section {
      width: auto;
      height: 55%;
      border-top: 1px solid var(--line);
      border-left: 0;
    }
  }
</style>
