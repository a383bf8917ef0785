<!-- The conversation and the box to write in. -->
<script lang="ts">
  import MessageSquare from '@lucide/svelte/icons/message-square';
  import { untrack } from 'svelte';
  import { language } from './language.svelte';
  import { session } from './session.svelte';
  import { app } from '../app.svelte';
  import Empty from '../widgets/Empty.svelte';
  import MessageBox from './MessageBox.svelte';
  import Turn from './Turn.svelte';

  /** What a click on a memory's number does. */
  let { onfocus }: { onfocus: (id: number) => unknown } = $props();

  const STARTS = ['What did we decide about ', 'Remember that ', 'Summarize ', 'Show #'];
  const NEAR_END = 80;

  let log = $state<HTMLElement>();
  let box = $state<MessageBox>();
  let following = true;

  $effect(() => {
    void app.revision;
    if (app.usable) untrack(() => session.refresh());
  });
  $effect(() => void untrack(() => language.resume()));
  $effect(() => {
    void session.turns;
    if (log && following) log.scrollTop = log.scrollHeight;
  });

  function citations(element: HTMLElement): void {
    element.onclick = (event) => {
      const href = (event.target as Element).closest('a')?.getAttribute('href');
      const id = /^\/memory\/(\d+)$/.exec(href ?? '')?.[1];
      if (!id || event.metaKey || event.ctrlKey || event.shiftKey) return;
      event.preventDefault();
      onfocus(Number(id));
    };
  }
</script>

<div class="chat">
  <!-- svelte-ignore a11y_no_noninteractive_tabindex (the keyboard must be able to scroll it) -->
  <div
    class="log"
    role="log"
    aria-label="Conversation"
    aria-busy={Boolean(session.open)}
    tabindex="0"
    bind:this={log}
    onscroll={({ currentTarget: { scrollHeight, scrollTop, clientHeight } }) =>
      (following = scrollHeight - scrollTop - clientHeight < NEAR_END)}
    {@attach citations}
  >
    <div class="turns">
      {#each session.turns as turn (turn.id)}
        <Turn {turn} open={turn.id === session.open?.id} />
      {:else}
        <Empty icon={MessageSquare} title="Ask your memory">
          Ask a question, or say what to change, in English or German. Nothing changes until you
          confirm it.
          <div class="starts row wrap">
            {#each STARTS as start (start)}
              <button class="chip" onclick={() => box?.begin(start)}>{start.trim()}…</button>
            {/each}
          </div>
        </Empty>
      {/each}
    </div>
  </div>
  <MessageBox bind:this={box} onsend={() => (following = true)} />
</div>

<style>
  .chat {
    display: grid;
    grid-template: minmax(0, 1fr) auto / minmax(0, 1fr);
    height: 100%;
    min-height: 0;
  }

  .log {
    overflow-y: auto;
    outline-offset: -2px;
  }

  .turns {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 24px;
    max-width: 780px;
    margin: 0 auto;
    padding: 20px var(--gutter);
  }

  .starts {
    justify-content: center;
  }
</style>
