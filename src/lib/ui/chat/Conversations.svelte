<!-- The controls for saved conversations. -->
<script lang="ts">
  import Plus from '@lucide/svelte/icons/plus';
  import Trash from '@lucide/svelte/icons/trash-2';
  import { session } from './session.svelte';
  import { shortDate } from '../../shared/format';
  import Dialog from '../widgets/Dialog.svelte';

  const saved = $derived(session.conversations.some(({ id }) => id === session.id));
  let deleting = $state(false);
</script>

{#if session.conversations.length > 0}
  <select
    class="field"
    aria-label="Saved conversations"
    value={session.id}
    onchange={({ currentTarget }) => session.switchTo(currentTarget.value)}
  >
    {#if !saved}<option value={session.id}>New conversation</option>{/if}
    {#each session.conversations as { id, title, at } (id)}
      <option value={id}>{title || 'Erased'} · {shortDate(at)}</option>
    {/each}
  </select>
{/if}
{#if saved}
  <button
    class="button ghost icon"
    aria-label="New conversation"
    onclick={() => session.switchTo()}
  >
    <Plus size={16} />
  </button>
  <button
    class="button ghost icon"
    aria-label="Delete conversation"
    disabled={Boolean(session.open)}
    onclick={() => (deleting = true)}
  >
    <Trash size={14} />
  </button>
{/if}

{#if deleting}
  <Dialog title="Delete this conversation?" onclose={() => (deleting = false)}>
    <p class="muted">This cannot be undone. Your memories stay as they are.</p>
    <div class="row">
      <span class="grow"></span>
      <button class="button" onclick={() => (deleting = false)}>Cancel</button>
      <button class="button danger" onclick={() => session.remove().then(() => (deleting = false))}>
        Delete
      </button>
    </div>
  </Dialog>
{/if}

<style>
  select.field {
    max-width: min(220px, 30vw);
  }
</style>
