<script lang="ts">
  import type { MemoryDetail } from '../../features/views/detail';
  import { isNoteKind } from '../../model/kinds';
  import { author, dateTime, words } from '../../shared/format';
  import KindIcon from './KindIcon.svelte';
  import { KIND_NAMES } from './kinds';
  import NoteFields from './NoteFields.svelte';
  import WorkFields from './WorkFields.svelte';

  let { memory }: { memory: MemoryDetail } = $props();

  const WORK_KEYS = ['status', 'closed_reason', 'priority', 'severity'];
  const DOCUMENT_KEYS = [
    'hierarchy',
    'section',
    'subsection',
    'section_heading',
    'document_key',
    'document_title',
  ];
  const hidden = $derived([
    ...(memory.work ? WORK_KEYS : []),
    ...(memory.document ? DOCUMENT_KEYS : []),
    ...(isNoteKind(memory.metadata.kind) ? ['kind'] : []),
    ...(memory.kind === 'note' ? [] : ['type']),
  ]);
  const metadata = $derived(
    Object.entries(memory.metadata).filter(([key]) => !hidden.includes(key)),
  );
</script>

<dl>
  <dt>Type</dt>
  <dd class="row"><KindIcon kind={memory.kind} />{KIND_NAMES[memory.kind]}</dd>
  {#if memory.work && !memory.trashed_at}<WorkFields card={memory} />{/if}
  {#if memory.note}<NoteFields {memory} note={memory.note} />{/if}
  <dt>Project</dt>
  <dd>
    <a class="link" href="/?project={encodeURIComponent(memory.project)}">{memory.project}</a>
  </dd>
  <dt>Written by</dt>
  <dd>{author(memory.agent)}</dd>
  <dt>Created</dt>
  <dd>{dateTime(memory.createdAt)}</dd>
  {#if memory.updatedAt}
    <dt>Edited</dt>
    <dd>{dateTime(memory.updatedAt)}</dd>
  {/if}
  {#if memory.tags.length > 0}
    <dt>Tags</dt>
    <dd class="row wrap tags">
      {#each memory.tags as tag (tag)}
        <a class="chip" href="/?tag={encodeURIComponent(tag)}">
          <span class="ellipsis">{tag}</span>
        </a>
      {/each}
    </dd>
  {/if}
  {#each metadata as [key, value] (key)}
    <dt>{words(key)}</dt>
    <dd class="clamp">{typeof value === 'string' ? value : JSON.stringify(value)}</dd>
  {/each}
</dl>

<style>
  dl {
    display: grid;
    grid-template-columns: 88px minmax(0, 1fr);
    align-content: start;
    gap: 10px 12px;
    font-size: 13px;
    overflow-wrap: anywhere;
    --lines: 6;
  }

  dt {
    color: var(--muted);
  }

  .tags {
    gap: 4px;
  }
</style>
