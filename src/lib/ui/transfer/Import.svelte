<script lang="ts">
  import Upload from '@lucide/svelte/icons/upload';
  import { count } from '../../shared/format';
  import FileButton from '../widgets/FileButton.svelte';
  import Problem from '../widgets/Problem.svelte';
  import { picked } from './dropped';
  import { importer } from './importer.svelte';
  import Summary from './Summary.svelte';

  const { files, running, summary, problem } = $derived(importer);
  const written = $derived((running?.dryRun ?? summary?.dry_run) === false);
  const choose = (chosen: File[]) => importer.choose(picked(chosen));
</script>

<div class="stack import">
  {#if files.length === 0}
    <div class="drop stack">
      <span class="muted"><Upload size={22} /></span>
      <h3>Drop files or a folder anywhere</h3>
      <p class="muted small">
        A repository, CLAUDE.md or another rule file, MEMORY.md, Markdown documents, a Memora
        export, the Python Memora’s memories.db (with its -wal file) or JSON, or the MCP memory
        server’s JSONL. You see a preview first.
      </p>
      <div class="row">
        <FileButton onfiles={choose}>Choose files</FileButton>
        <FileButton onfiles={choose} folder>Choose a folder</FileButton>
      </div>
    </div>
  {:else}
    <p class="muted small ellipsis">
      {count(files.length, 'file')}: {files
        .slice(0, 10)
        .map(({ path }) => path)
        .join(', ')}
    </p>
    {#if !written}
      <div class="row wrap">
        <label class="labelled">
          <span>Project</span>
          <input
            class="field"
            placeholder="That of the file, or global"
            bind:value={importer.project}
            onchange={() => importer.run(true)}
          />
        </label>
        <label class="labelled">
          <span>Read Markdown as</span>
          <select class="field" bind:value={importer.as} onchange={() => importer.run(true)}>
            <option value={undefined}>Its name suggests</option>
            <option value="facts">Separate facts</option>
            <option value="documents">Whole documents</option>
          </select>
        </label>
      </div>
    {/if}
    <!-- Above the preview, which would move them as it arrives. -->
    <div class="row">
      <span class="grow muted small">
        {written && running ? 'If you stop, what is written stays.' : ''}
      </span>
      <button class="button" onclick={() => importer.reset()}>
        {!written ? 'Cancel' : running ? 'Stop' : 'Done'}
      </button>
      {#if !written}
        <button
          class="button primary"
          disabled={summary?.sources.length === 0}
          onclick={() => importer.run(false)}
        >
          Import
        </button>
      {/if}
    </div>
    {#if running}
      <label class="labelled">
        <span>{running.dryRun ? 'Making the preview…' : 'Importing…'}</span>
        {#if running.total}<progress max={running.total} value={running.done}
          ></progress>{:else}<progress></progress>{/if}
      </label>
    {/if}
    {#if summary}<Summary {summary} />{/if}
  {/if}
  <Problem message={problem} />
</div>

<style>
  .import {
    padding: 16px;
  }

  .drop {
    align-items: center;
    gap: 8px;
    padding: 32px 24px;
    border: 1px dashed var(--line-strong);
    border-radius: var(--radius);
    text-align: center;
  }

  .drop p {
    max-width: 480px;
    margin-bottom: 6px;
  }
</style>
