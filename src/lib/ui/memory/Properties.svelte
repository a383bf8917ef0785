<script lang="ts">
  import type { MemoryDetail } from '../../features/views/detail';
  import { isNoteKind } from '../../model/kinds';
  import { hierarchyPath } from '../../model/metadata';
  import { sourceOf } from '../../model/rule-lines';
  import { author, dateTime, words } from '../../shared/format';
  import { actOn } from '../bulk/act';
  import KindIcon from './KindIcon.svelte';
  import { KIND_NAMES } from './kinds';
  import NoteFields from './NoteFields.svelte';
  import RepositoryFields from './RepositoryFields.svelte';
  import WorkFields from './WorkFields.svelte';

  let { memory }: { memory: MemoryDetail } = $props();

  let moving = $state(false);

  const WORK_KEYS = ['status', 'closed_reason', 'priority', 'severity'];
  const DOCUMENT_KEYS = [
    'hierarchy',
    'section',
    'subsection',
    'section_heading',
    'document_key',
    'document_title',
  ];
  const source = $derived(sourceOf(memory.metadata));
  const hidden = $derived([
    ...(source ? ['rule_file', 'source_line'] : []),
    ...(source && source.file === memory.metadata.source ? ['source'] : []),
    ...(memory.metadata.hierarchy ? ['section', 'subsection'] : []),
    ...(memory.work ? WORK_KEYS : []),
    ...(memory.document ? DOCUMENT_KEYS : []),
    ...(isNoteKind(memory.metadata.kind) ? ['kind'] : []),
    ...(memory.kind === 'note' ? [] : ['type']),
  ]);
  const metadata = $derived(
    Object.entries(memory.metadata).filter(([key]) => !hidden.includes(key)),
  );

  function shown(value: unknown): string {
    const parts = [value].flat();
    const isText = parts.length > 0 && parts.every((part) => typeof part === 'string');
    return isText ? parts.join(', ') : JSON.stringify(value);
  }
</script>

<dl>
  <dt>Type</dt>
  <dd class="row"><KindIcon kind={memory.kind} />{KIND_NAMES[memory.kind]}</dd>
  {#if memory.work && !memory.trashed_at}<WorkFields card={memory} />{/if}
  {#if memory.note}<NoteFields {memory} note={memory.note} />{/if}
  <dt>Project</dt>
  <dd class="row project">
    <a class="link" href="/?project={encodeURIComponent(memory.project)}">{memory.project}</a>
    {#if !memory.trashed_at && !memory.sameAs}
      <button class="button ghost slim" onclick={() => (moving = true)}>Move</button>
    {/if}
  </dd>
  <RepositoryFields {memory} />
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
    <dd class="clamp">
      {(key === 'hierarchy' && hierarchyPath(value)?.join(' › ')) || shown(value)}
    </dd>
  {/each}
</dl>

{#if moving}
  {#await import('../bulk/ProjectPicker.svelte') then { default: ProjectPicker }}
    <ProjectPicker
      without={[memory.project]}
      onpick={(to) => actOn([memory.uid], { kind: 'move', to })}
      onclose={() => (moving = false)}
    />
  {/await}
{/if}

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

  .project button {
    margin-block: -3px;
  }

  .tags {
    gap: 4px;
  }
</style>
