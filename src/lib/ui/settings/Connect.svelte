<!-- How to give an agent this memory. -->
<script lang="ts">
  import { app } from '../app.svelte';
  import { commandLine } from '../../shared/format';
  import Choice from '../widgets/Choice.svelte';
  import Command from '../widgets/Command.svelte';

  const CLIENTS = { claude: 'Claude Code', codex: 'Codex', cursor: 'Cursor', other: 'Other' };
  let client = $state<keyof typeof CLIENTS>('claude');

  const argv = $derived(app.state.hub?.mcpCommand ?? ['memora', 'mcp']);
  const server = $derived({ command: argv[0], args: argv.slice(1) });
  const inFull = $derived(
    commandLine([...argv.slice(0, -1), 'setup', client], navigator.platform.startsWith('Win')),
  );
</script>

<div>
  <Choice label="Agent" options={CLIENTS} value={client} onchange={(value) => (client = value)} />
</div>
{#if client === 'other'}
  <Command text={JSON.stringify({ mcpServers: { memora: server } }, null, 2)} />
{:else}
  <Command text="memora setup {client}" />
  {#if app.state.hub}
    <details>
      <summary class="muted small">If your shell does not find <code>memora</code></summary>
      <Command text={inFull} />
    </details>
  {/if}
{/if}

<style>
  summary {
    width: fit-content;
    cursor: pointer;
  }

  [open] summary {
    margin-bottom: 8px;
  }
</style>
