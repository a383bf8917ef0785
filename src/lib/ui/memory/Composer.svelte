<script lang="ts">
  import { page } from '$app/state';
  import { NEW_MEMORY, WRITTEN_TYPES } from '../../model/editing';
  import { GLOBAL_PROJECT } from '../../model/projects';
  import { app } from '../app.svelte';
  import { toasts } from '../toasts.svelte';
  import { param } from '../url';
  import Dialog from '../widgets/Dialog.svelte';
  import { DraftKeeper, tagsIn } from './drafts.svelte';
  import EditorForm from './EditorForm.svelte';
  import { KIND_NAMES } from './kinds';

  const blank = {
    content: '',
    tagLine: '',
    type: app.composing ?? 'note',
    project: param('project') ?? page.params.name ?? GLOBAL_PROJECT,
  };
  let typed = $state(blank);
  let isResumed = $state(false);
  const close = (): void => (app.composing = undefined);

  const keeper = new DraftKeeper(
    NEW_MEMORY,
    () => (typed.content.trim() ? { ...typed } : undefined),
    ({ content, tagLine, type = blank.type, project = blank.project }) => {
      // The first keys may come before the draft does.
      const early = typed.content && `\n\n${typed.content}`;
      [typed, isResumed] = [{ content: content + early, tagLine, type, project }, true];
    },
  );

  async function save(): Promise<void> {
    const { id, redacted } = await app.engine.call('app_create', {
      type: typed.type,
      content: typed.content,
      tags: tagsIn(typed.tagLine),
      project: typed.project.trim() || GLOBAL_PROJECT,
    });
    await keeper.end();
    close();
    toasts.say(`Saved as #${id}.${redacted ? ' A secret was redacted.' : ''}`);
  }
</script>

<Dialog title="Write a memory" onclose={close} sticky>
  {#if isResumed}<p class="callout">This is your unsaved draft.</p>{/if}
  <EditorForm
    bind:content={typed.content}
    bind:tagLine={typed.tagLine}
    {save}
    oncancel={close}
    ondiscard={isResumed ? () => ([typed, isResumed] = [blank, false]) : undefined}
  >
    <label class="labelled">
      <span>Project</span>
      <input class="field" list="projects" size="12" bind:value={typed.project} />
    </label>
    <datalist id="projects">
      {#each app.overview?.projects ?? [] as { name } (name)}<option value={name}></option>{/each}
    </datalist>
    <label class="labelled">
      <span>Type</span>
      <select class="field" bind:value={typed.type}>
        {#each WRITTEN_TYPES as value (value)}<option {value}>{KIND_NAMES[value]}</option>{/each}
      </select>
    </label>
  </EditorForm>
</Dialog>
