<!-- The kind of a note and its pin, as entries of a description list. -->
<script lang="ts">
  import ListFilter from '@lucide/svelte/icons/list-filter';
  import Pin from '@lucide/svelte/icons/pin';
  import PinOff from '@lucide/svelte/icons/pin-off';
  import type { MemoryDetail } from '../../features/views/detail';
  import { isNoteKind, type NoteKind } from '../../model/kinds';
  import { app } from '../app.svelte';
  import { actOn } from '../bulk/act';
  import { toasts } from '../toasts.svelte';
  import { NOTE_NAMES } from './kinds';

  let { memory, note }: { memory: MemoryDetail; note: NoteKind } = $props();

  const given = $derived(isNoteKind(memory.metadata.kind) ? memory.metadata.kind : '');
  const isGone = $derived(Boolean(memory.trashed_at) || memory.sameAs !== undefined);

  async function setKind(kind: string): Promise<void> {
    const { id, uid, metadata } = memory;
    const write = (to: unknown): Promise<unknown> =>
      app.attempt('memory_update', { memory_id: { uid }, metadata: { kind: to || null } });
    const before = metadata.kind;
    if (await write(kind)) toasts.say(`The kind of #${id} is changed.`, () => write(before));
  }
</script>

<dt class="muted">Kind</dt>
<dd class="row wrap">
  {#if isGone || memory.pinned}
    <span class="name">{NOTE_NAMES[note]}{memory.pinned ? ', pinned' : ''}</span>
  {:else}
    <select
      class="field"
      aria-label="Kind"
      value={given}
      onchange={({ currentTarget }) => setKind(currentTarget.value)}
    >
      <option value="">{given ? 'Automatic' : `${NOTE_NAMES[note]} (automatic)`}</option>
      {#each Object.entries(NOTE_NAMES) as [value, name] (value)}
        <option {value}>{name}</option>
      {/each}
    </select>
  {/if}
  {const every = $derived(`List every ${note}`)}
  <a class="button ghost icon" href="/?kind={note}" aria-label={every} title={every}>
    <ListFilter size={14} />
  </a>
  {#if !isGone && (memory.pinned || !memory.superseded_by)}
    <button
      class="button"
      title="A pinned note comes first in every briefing, and is never retired unasked"
      onclick={() => actOn([memory.uid], { kind: memory.pinned ? 'unpin' : 'pin' })}
    >
      {#if memory.pinned}<PinOff size={14} /> Unpin{:else}<Pin size={14} /> Pin{/if}
    </button>
  {/if}
</dd>

<style>
  dd {
    gap: 6px 2px;
  }

  select.field {
    max-width: calc(100% - 32px);
  }

  dt,
  .name {
    line-height: 30px;
  }
</style>
