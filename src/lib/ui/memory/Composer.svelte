<script lang="ts">
  import { app } from '../app.svelte';
  import { toasts } from '../toasts.svelte';
  import { param } from '../url';
  import Dialog from '../widgets/Dialog.svelte';
  import Editor from './Editor.svelte';

  let project = $state(param('project') ?? 'global');
  const close = (): void => (app.composing = undefined);

  async function save({
    content = '',
    tags,
  }: {
    content?: string;
    tags?: string[];
  }): Promise<void> {
    const args = { content, tags, project: project.trim() || 'global' };
    const { memory, warnings } = await app.engine.call('memory_create', args);
    close();
    toasts.say(
      `Saved as #${memory.id}.${warnings?.secrets_redacted ? ' A secret was redacted.' : ''}`,
    );
  }
</script>

<Dialog title="Write a memory" onclose={close} sticky>
  <Editor {save} oncancel={close}>
    <label class="labelled">
      <span>Project</span>
      <input class="field" list="projects" size="14" bind:value={project} />
    </label>
    <datalist id="projects">
      {#each app.overview?.projects ?? [] as { name } (name)}<option value={name}></option>{/each}
    </datalist>
  </Editor>
</Dialog>
