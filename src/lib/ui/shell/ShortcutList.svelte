<script lang="ts">
  import { app } from '../app.svelte';
  import { MOD_KEY } from '../keys';
  import Dialog from '../widgets/Dialog.svelte';
  import { VIEWS } from './views';

  const GROUPS: Record<string, Record<string, string>> = {
    Everywhere: {
      'Command palette': `${MOD_KEY} K`,
      Search: '/',
      'Write a memory': 'C',
      'Next and previous row': 'J K',
      'Undo what was just done': 'Z',
      'Save a form': `${MOD_KEY} ↵`,
      'Close, or go back': 'Esc',
    },
    Lists: {
      'Select a row': 'X',
      'Select onwards': 'Shift J K',
      'Select all that match': `${MOD_KEY} A`,
      'Tag, or untag': 'T U',
      'Move to a project': 'M',
      'Pin or unpin': 'P',
      'Mark as done': 'D',
      'Delete, or restore': 'Del R',
    },
    'A memory': { Edit: 'E', 'Outdate a statement': 'O', Delete: 'Del' },
    Review: { Settle: '1 2 3 4 5 6' },
    Graph: { Zoom: '+ -', Fit: 'F', 'Show as a list': 'L' },
    'Go to': Object.fromEntries(VIEWS.map(({ name, key }) => [name, `G ${key.toUpperCase()}`])),
  };
</script>

<Dialog title="Keyboard shortcuts" onclose={() => (app.overlay = undefined)}>
  <!-- It takes the focus. At the end, it would scroll a long list out of sight. -->
  <button class="button close" onclick={() => (app.overlay = undefined)}>Close</button>
  <div class="groups">
    {#each Object.entries(GROUPS) as [title, shortcuts] (title)}
      <section>
        <h3 class="heading">{title}</h3>
        {#each Object.entries(shortcuts) as [name, keys] (name)}
          <p class="row">
            <span class="grow">{name}</span>
            {#each keys.split(' ') as key, index (index)}<kbd>{key}</kbd>{/each}
          </p>
        {/each}
      </section>
    {/each}
  </div>
</Dialog>

<style>
  .close {
    align-self: end;
    margin-top: -38px;
  }

  .groups {
    columns: 240px;
    column-gap: 40px;
  }

  section {
    padding-bottom: 14px;
    break-inside: avoid;
  }

  p {
    gap: 4px;
    height: 26px;
    font-size: 13px;
  }
</style>
