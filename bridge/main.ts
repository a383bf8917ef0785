#!/usr/bin/env node
import { messageOf } from '../src/lib/shared/errors';
import { asksForHelp, readArguments, type Syntax } from './arguments';
import { readBuild } from './installation';

interface Command extends Syntax {
  summary: string;
  run(args: string[], flags: Record<string, string | boolean | undefined>): Promise<void>;
}

// Each command loads only its own code, so that `memora mcp` starts quickly.
const COMMANDS: Record<string, Command> = {
  mcp: {
    usage: '',
    summary: 'Serve an agent over stdio',
    run: async () => (await import('./commands/mcp')).mcp(),
  },
  setup: {
    usage:
      '[claude|codex|cursor] [--dry-run] [--remove] [--yes] [--hooks LIST] [--browser] [--no-models] [--force]',
    summary: 'Connect an agent’s client, or all that are installed',
    flags: ['dry-run', 'remove', 'yes', 'browser', 'no-models', 'force'],
    options: ['hooks'],
    takes: [0, 3],
    run: async (clients, flags) => (await import('./commands/setup')).setup(clients, flags),
  },
  search: {
    usage: 'QUERY [--limit N] [--kind KIND] [--project NAME] [--json]',
    summary: 'Search this project’s memories, or with --project "*" all',
    flags: ['json'],
    options: ['limit', 'kind', 'project'],
    takes: [1, Infinity],
    run: async (words, flags) => (await import('./commands/memories')).search(words, flags),
  },
  add: {
    usage: 'TEXT|- [--kind KIND] [--problem TEXT] [--tags A,B] [--project NAME] [--json]',
    summary: 'Remember a fact, judged against what is known',
    flags: ['json'],
    options: ['kind', 'problem', 'tags', 'project'],
    takes: [1, Infinity],
    run: async (words, flags) => (await import('./commands/memories')).add(words, flags),
  },
  show: {
    usage: 'ID [--json]',
    summary: 'Show a memory with its links',
    flags: ['json'],
    takes: [1, 1],
    run: async ([id], flags) => (await import('./commands/memories')).show(id!, flags),
  },
  pin: {
    usage: 'ID [--remove] [--json]',
    summary: 'Make a note a standing rule, which comes first in every briefing',
    flags: ['remove', 'json'],
    takes: [1, 1],
    run: async ([id], flags) => (await import('./commands/memories')).pin(id!, flags),
  },
  check: {
    usage: '[--json]',
    summary: 'List the notes and rules that this checkout has left behind',
    flags: ['json'],
    run: async (_, { json }) => (await import('./commands/check')).check(Boolean(json)),
  },
  learn: {
    usage: '[--transcripts | --no-transcripts] [--limit N] [--dry-run] [--forget] [--json]',
    summary: 'Find lessons in this repository’s commits and conversations',
    flags: ['transcripts', 'no-transcripts', 'dry-run', 'forget', 'json'],
    options: ['limit'],
    run: async (_, flags) => (await import('./commands/learn')).learn(flags),
  },
  projects: {
    usage: '[rename OLD NEW | merge FROM INTO | split [NAME]] [--json]',
    summary: 'List the projects and what leads to each, or change one',
    flags: ['json'],
    takes: [0, 3],
    run: async (args, flags) => (await import('./commands/projects')).projects(args, flags),
  },
  open: {
    usage: '[--print]',
    summary: 'Open the app and pair the browser, or print the link',
    flags: ['print'],
    run: async (_, { print }) => (await import('./commands/lifecycle')).open(Boolean(print)),
  },
  status: {
    usage: '[--json]',
    summary: 'Show the hub, the engine, the agents and the models',
    flags: ['json'],
    run: async (_, { json }) => (await import('./commands/lifecycle')).status(Boolean(json)),
  },
  stop: {
    usage: '',
    summary: 'Stop the hub and its headless browser',
    run: async () => (await import('./commands/lifecycle')).stop(),
  },
  call: {
    usage: 'TOOL [JSON|-]',
    summary: 'Call a tool, with arguments as JSON or from stdin',
    takes: [1, 2],
    run: async ([tool, json]) => (await import('./commands/call')).call(tool!, json),
  },
  import: {
    usage: 'PATH [--dry-run] [--project NAME] [--as facts|documents] [--no-follow] [--json]',
    summary: 'Import rule files, notes, documents, another memory server’s store or an export',
    flags: ['dry-run', 'no-follow', 'json'],
    options: ['project', 'as'],
    takes: [1, 1],
    run: async ([path], flags) => (await import('./commands/transfer')).importPath(path!, flags),
  },
  export: {
    usage: '[--markdown DIR]',
    summary: 'Write all projects to stdout as lossless JSON, or as files to read',
    options: ['markdown'],
    async run(_, { markdown }) {
      const { exportJson, exportMarkdown } = await import('./commands/transfer');
      return typeof markdown === 'string' ? exportMarkdown(markdown) : exportJson();
    },
  },
  purge: {
    usage: 'ID [--yes] [--all-versions]',
    summary: 'Erase a memory for good, everywhere',
    flags: ['yes', 'all-versions'],
    takes: [1, 1],
    run: async ([id], flags) => (await import('./commands/purge')).purge(id!, flags),
  },
  sync: {
    usage:
      '[deploy | setup --worker URL | setup --s3 URL | invite | join CODE | secret | rotate | repair | off]',
    summary: 'Sync with your other devices now, or set that up',
    flags: ['qr'],
    options: ['worker', 's3', 'name'],
    takes: [0, 2],
    run: async (args, flags) => (await import('./commands/sync')).sync(args, flags),
  },
  config: {
    usage: '[NAME VALUE]',
    summary: 'Show or change a setting, as in: config embedder multilingual',
    takes: [0, 2],
    run: async ([name, value]) => (await import('./commands/lifecycle')).configure(name, value),
  },
  doctor: {
    usage: '[--repair] [--accept-loss]',
    summary: 'Check everything, and say how to mend it',
    flags: ['repair', 'accept-loss'],
    run: async (_, flags) => (await import('./commands/doctor')).doctor(flags),
  },
  hook: {
    usage: '[--client claude-code|codex] [NAME=VALUE…]',
    summary: 'Answer a hook event of Claude Code or Codex from stdin',
    options: ['client'],
    takes: [0, Infinity],
    run: async (variables, flags) => (await import('./commands/hook')).hook(variables, flags),
  },
  hub: {
    usage: '',
    summary: 'Run the hub in the foreground; other commands start it by themselves',
    run: async () => (await import('./hub/run')).runHub((await import('./config')).readConfig()),
  },
};

const HELP = `Memora: long-term memory for coding agents.

Usage: memora COMMAND

${Object.entries(COMMANDS)
  .map(([name, { usage, summary }]) => {
    const call = `  ${name} ${usage}`;
    return `${call.length > 26 ? `${call}\n${' '.repeat(26)}` : call.padEnd(26)} ${summary}`;
  })
  .join('\n')}
  --help, --version

Environment:
  MEMORA_HOME              Token, journal, headless profile and log
  MEMORA_PORT              The hub's port (8765)
  MEMORA_PROJECT           The agent's project (that of the repository or folder)
  MEMORA_TOOLS             The tools that agents see: core or all (core)
  MEMORA_HOOKS             The hooks that run: briefing,recall,reminder,capture or none (all)
  MEMORA_BROWSER           The browser to run headless
  MEMORA_MODELS            The model cache
  MEMORA_IDLE_SECONDS      How long the hub stays after the last agent (600)`;

async function main([name, ...rest]: string[]): Promise<void> {
  if (name === '--version' || name === '-v') return console.log(readBuild().version);
  if (name === undefined || name === 'help' || asksForHelp([name, ...rest]))
    return console.log(HELP);
  if (!Object.hasOwn(COMMANDS, name))
    throw new Error(`There is no command "${name}". \`memora --help\` lists them.`);

  const command = COMMANDS[name]!;
  const { positionals, values } = readArguments(name, command, rest);
  await command.run(positionals, values);
}

main(process.argv.slice(2)).catch((error: unknown) => {
  console.error(`memora: ${messageOf(error)}`);
  process.exitCode = 1;
});
