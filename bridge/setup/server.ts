/** Registers the MCP server with a client, through the client's own command where that loses nothing. */
import { spawnSync } from 'node:child_process';
import { constants, copyFileSync, existsSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { commandLine } from '../../src/lib/shared/format';
import { isObject, JsonFile } from './json-file';
import { MANAGED } from './launch';
import { runsOnly } from './own-commands';
import type { Request, Step } from './plan';

export const NAME = 'memora';

export interface Entry {
  command: string;
  args: string[];
  env: Record<string, unknown>;
  [other: string]: unknown;
}

/** Where a client keeps its servers. */
export interface Registry {
  path: string;
  held: unknown;
  /** Undefined removes the entry. */
  edit(entry: Entry | undefined, what: string, details: string[]): Step[];
}

export interface ServerOptions {
  /** Variables that the entry gets unless the user has set them there. */
  defaults: Record<string, string>;
  /** Variables that the client must be told to pass on from its own environment. */
  forwarded?: string[];
  /** The client's program, if it is installed, and what its `mcp add` and `mcp remove` need. */
  cli?: { program: string | undefined; scope: string[] };
}

const COMMAND_MS = 60_000;
/** All that `mcp add` writes. */
const PLAIN_KEYS = ['type', 'command', 'args', 'env'];

export function jsonRegistry(path: string): Registry {
  const file = new JsonFile(path);
  file.get(['mcpServers'], 'object');
  return {
    path,
    held: file.get(['mcpServers', NAME]),
    edit(entry, what, details) {
      file.set(['mcpServers', NAME], entry && { type: 'stdio', ...entry });
      return file.change(what, details);
    },
  };
}

/** The Python Memora's command is `memora-server`. */
function isOurs(entry: unknown): entry is Partial<Entry> {
  return isObject(entry) && runsOnly('mcp', wordsOf(entry));
}

function wordsOf(entry: Record<string, unknown>): string[] {
  return [entry.command ?? entry.url, entry.args ?? []].flat().map(String);
}

export function serverPrograms({ held }: Registry): string[][] {
  return isOurs(held) ? [wordsOf(held).slice(0, -1)] : [];
}

export function planServer(registry: Registry, request: Request, options: ServerOptions): Step[] {
  const { held, path } = registry;
  const { program, scope = [] } = options.cli ?? {};
  const run = (what: string, commands: string[][], warnings: string[] = []): Step[] => [
    {
      lines: [
        `${what} in ${path}`,
        ...commands.map((args) => commandLine([program!, ...args])),
        ...warnings,
      ],
      path,
      apply: () => commands.forEach((args) => runClient(program!, args)),
    },
  ];
  const removal = ['mcp', 'remove', ...scope, NAME];
  if (request.remove) {
    if (!isOurs(held)) return [];
    const what = 'Remove the server';
    return program ? run(what, [removal]) : registry.edit(undefined, what, []);
  }

  const foreign = held !== undefined && !isOurs(held);
  if (foreign && !request.force) {
    const command = isObject(held) ? ` (${wordsOf(held)[0]})` : '';
    throw new Error(
      `${path} already has another server named ${NAME}${command}. Rename it, or replace it with --force. Nothing was changed.`,
    );
  }
  const old = isOurs(held) ? held : {};
  const { node, entry: script, env } = request.launch;
  const own = Object.entries(old.env ?? {}).filter(([name]) => !MANAGED.includes(name));
  const entry: Entry = {
    ...old,
    command: node,
    args: [script, 'mcp'],
    env: { ...env, ...options.defaults, ...Object.fromEntries(own) },
    ...(options.forwarded && {
      env_vars: [...new Set([[old.env_vars ?? []].flat(), options.forwarded].flat())],
    }),
  };
  if (isDeepStrictEqual(structuredClone(old), entry)) return [];

  const what = held === undefined ? 'Add the server' : 'Replace the server';
  const home = old.env?.MEMORA_HOME;
  const warnings =
    typeof home === 'string' && home !== env.MEMORA_HOME
      ? [`It will no longer see the memories in ${home}. To keep them, set MEMORA_HOME to that.`]
      : [];
  const backup = foreign ? [backupOf(path)] : [];
  // What the user has added may be secret, and would be lost or shown on a command line.
  const customised =
    own.some(([name]) => !Object.hasOwn(options.defaults, name)) ||
    Object.keys(old).some((key) => !PLAIN_KEYS.includes(key));
  const variables = Object.entries(entry.env)
    .filter(([name]) => MANAGED.includes(name) || Object.hasOwn(options.defaults, name))
    .map(([name, value]) => `${name}=${String(value)}`);
  const command = [node, ...entry.args];
  const details = [commandLine([...variables, ...command]), ...warnings];
  if (!program || customised) return [...backup, ...registry.edit(entry, what, details)];
  const flags = variables.flatMap((variable) => ['--env', variable]);
  const addition = ['mcp', 'add', ...scope, NAME, ...flags, '--', ...command];
  return [...backup, ...run(what, held === undefined ? [addition] : [removal, addition], warnings)];
}

function backupOf(path: string): Step {
  let copy = `${path}.before-memora`;
  for (let n = 2; existsSync(copy); n++) copy = `${path}.before-memora-${n}`;
  return {
    lines: [`Keep a copy of the old configuration as ${copy}`],
    path: copy,
    apply: () => copyFileSync(path, copy, constants.COPYFILE_EXCL),
  };
}

function runClient(program: string, args: string[]): void {
  const { status, error, stdout, stderr } = spawnSync(program, args, {
    encoding: 'utf8',
    stdio: ['ignore', 'pipe', 'pipe'],
    timeout: COMMAND_MS,
  });
  if (status === 0) return;
  const said = error?.message ?? (stderr.trim() || stdout.trim());
  throw new Error(`\`${commandLine([program, ...args.slice(0, 2)])}\` failed: ${said}`);
}
