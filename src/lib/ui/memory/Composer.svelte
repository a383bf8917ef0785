<script lang="ts">
  import { GLOBAL_PROJECT } from '../../model/projects';
  import { app } from '../app.svelte';
  import { toasts } from '../toasts.svelte';
  import { param } from '../url';
  import Dialog from '../widgets/Dialog.svelte';
  import Editor from './Editor.svelte';
  import { KIND_NAMES } from './kinds';

  let kind = $state(app.composing ?? 'note');
  let project = $state(param('project') ?? GLOBAL_PROJECT);
  const close = (): void => (app.composing = undefined);

  async function save({
    content = '',
    tags,
  }: {
    content?: string;
    tags?: string[];
  }): Promise<void> {
    const args = { content, project: project.trim() || GLOBAL_PROJECT };
    const { memory, warnings } = await (kind === 'note'
      ? app.engine.call('memory_create', { ...args, tags })
      : app.engine.call(`memory_create_${kind}`, args));
    close();
    toasts.say(
      `Saved as #${memory.id}.${warnings?.secrets_redacted ? ' A secret was redacted.' : ''}`,
    );
    // The tools for TODOs and issues take no tags.
    if (kind !== 'note' && tags?.length)
      await app.attempt('memory_update', {
        memory_id: memory.id,
        tags: [...(memory.tags ?? []), ...tags],
      });
  }
</script>

<Dialog title="Write a memory" onclose={close} sticky>
  <Editor {save} oncancel={close}>
    <label class="labelled">
      <span>Project</span>
      <input class="field" list="projects" size="12" bind:value={project} />
    </label>
    <datalist id="projects">
      {#each app.overview?.projects ?? [] as { name } (name)}<option value={name}></option>{/each}
    </datalist>
    <label class="labelled">
      <span>Type</span>
      <select class="field" bind:value={kind}>
        {#each ['note', 'todo', 'issue'] as const as value (value)}
          <option {value}>{KIND_NAMES[value]}</option>
        {/each}
      </select>
    </label>
  </Editor>
</Dialog>
