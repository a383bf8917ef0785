<!-- The buttons that rename a project and merge it into another. No memory is rewritten by either. -->
<script lang="ts">
  import { GLOBAL_PROJECT } from '../../model/projects';
  import { messageOf } from '../../shared/errors';
  import { app } from '../app.svelte';
  import { once } from '../once';
  import { toasts } from '../toasts.svelte';
  import Dialog from '../widgets/Dialog.svelte';
  import Problem from '../widgets/Problem.svelte';

  let { project }: { project: string } = $props();

  let step = $state<'rename' | 'pick'>();
  let into = $state<string>();
  let name = $state('');
  let problem = $state<string>();

  function startRenaming(): void {
    [step, name, problem] = ['rename', project, undefined];
  }

  const rename = once(async () => {
    try {
      if (name.trim().toLowerCase() !== project) {
        const { from, to } = await app.engine.call('projects_rename', { from: project, to: name });
        toasts.say(`The project ${from} is now called ${to}.`, () =>
          app.attempt('projects_rename', { from: to, to: from }),
        );
      }
      step = undefined;
    } catch (error) {
      problem = messageOf(error);
    }
  });

  const merge = once(async (target: string) => {
    const merged = await app.attempt('projects_merge', { from: project, into: target });
    into = undefined;
    if (!merged) return;
    toasts.say(`The project ${merged.from} is now a part of ${merged.into}.`, async () => {
      if (await app.attempt('projects_split', { name: merged.from }))
        toasts.say(`${merged.from} is a project of its own again.`);
    });
  });
</script>

{#if project !== GLOBAL_PROJECT}
  <button class="button ghost" onclick={startRenaming}>Rename</button>
  <button class="button ghost" onclick={() => (step = 'pick')}>Merge</button>
{/if}

{#if step === 'rename'}
  <Dialog title="Rename {project}" onclose={() => (step = undefined)}>
    <form
      class="stack"
      onsubmit={(event) => {
        event.preventDefault();
        void rename();
      }}
    >
      <label class="labelled">
        <span>New name</span>
        <input
          class="field"
          bind:value={name}
          required
          autocapitalize="off"
          spellcheck="false"
          onfocus={({ currentTarget }) => currentTarget.select()}
        />
      </label>
      <p class="muted small">
        The old name still leads here, so agents and bookmarks go on working.
      </p>
      <Problem message={problem} />
      <div class="row">
        <span class="grow"></span>
        <button class="button" type="button" onclick={() => (step = undefined)}>Cancel</button>
        <button class="button primary">Rename</button>
      </div>
    </form>
  </Dialog>
{:else if step === 'pick'}
  {#await import('../bulk/ProjectPicker.svelte') then { default: ProjectPicker }}
    <ProjectPicker
      title="Merge {project} into"
      without={[project, GLOBAL_PROJECT]}
      orNew={false}
      onpick={(picked) => (into = picked)}
      onclose={() => (step = undefined)}
    />
  {/await}
{:else if into}
  <Dialog title="Merge {project} into {into}?" onclose={() => (into = undefined)}>
    <p class="muted">
      The two become one project, called {into}, and the agents of each see the memories of both.
      They are not compared with each other now. <code>memora projects split {project}</code> parts them
      again at any time.
    </p>
    <div class="row">
      <span class="grow"></span>
      <button class="button" onclick={() => (into = undefined)}>Cancel</button>
      <button class="button primary" onclick={() => merge(into!)}>Merge</button>
    </div>
  </Dialog>
{/if}
