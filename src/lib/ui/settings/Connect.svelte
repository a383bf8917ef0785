<!-- How to give an agent this memory. -->
<script lang="ts">
  import { app } from '../app.svelte';
  import { commandLine } from '../format';
  import Choice from '../widgets/Choice.svelte';
  import Command from '../widgets/Command.svelte';

  const CLIENTS = { claude: 'Claude Code', codex: 'Codex', other: 'Other' };
  let client = $state<keyof typeof CLIENTS>('claude');

  const argv = $derived(app.state.hub?.mcpCommand ?? ['memora', 'mcp']);
  const line = $derived(commandLine(argv, navigator.platform.startsWith('Win')));
  const texts = $derived({
    claude: `claude mcp add --scope user memora -- ${line}`,
    codex: `codex mcp add memora -- ${line}`,
    other: JSON.stringify(
      { mcpServers: { memora: { command: argv[0], args: argv.slice(1) } } },
      null,
      2,
    ),
  });
</script>

<div>
  <Choice label="Agent" options={CLIENTS} value={client} onchange={(value) => (client = value)} />
</div>
<Command text={texts[client]} />
