<script lang="ts">
  import ArrowUp from '@lucide/svelte/icons/arrow-up';
  import Square from '@lucide/svelte/icons/square';
  import { session } from './session.svelte';
  import { param } from '../url';
  import ModelLine from './ModelLine.svelte';

  let { onsend }: { onsend: () => void } = $props();
  let field = $state<HTMLTextAreaElement>();

  export function begin(text: string): void {
    session.draft = text;
    field?.focus();
  }

  function send(event: Event): void {
    event.preventDefault();
    onsend();
    void session.send(param('project'));
  }

  function onkeydown(event: KeyboardEvent): void {
    // Enter also ends a word in the input methods for Chinese and Japanese.
    if (event.key === 'Enter' && !event.shiftKey && !event.isComposing) send(event);
    if (event.key === 'Escape') session.stop();
  }

  // On a phone the keyboard would cover the conversation.
  $effect(() => void (matchMedia('(pointer: fine)').matches && field?.focus()));
</script>

<div class="foot stack">
  <form class="row" onsubmit={send}>
    <textarea
      class="field grow"
      aria-label="Message"
      placeholder="Ask, or say what to change"
      rows="1"
      bind:this={field}
      bind:value={session.draft}
      {onkeydown}></textarea>
    {#if session.open}
      <button type="button" class="button icon" aria-label="Stop" onclick={() => session.stop()}>
        <Square size={12} fill="currentColor" />
      </button>
    {:else}
      <button class="button primary icon" aria-label="Send" disabled={!session.draft.trim()}>
        <ArrowUp size={16} />
      </button>
    {/if}
  </form>
  <ModelLine />
</div>

<style>
  .foot {
    gap: 6px;
    width: 100%;
    max-width: 780px;
    margin: 0 auto;
    padding: 4px var(--gutter) 12px;
  }

  form {
    position: relative;
  }

  textarea.field {
    min-height: 44px;
    max-height: 30dvh;
    padding-right: 46px;
    border-radius: 10px;
    resize: none;
  }

  button {
    position: absolute;
    right: 7px;
    bottom: 7px;
  }
</style>
