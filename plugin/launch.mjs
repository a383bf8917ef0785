/**
 * Runs the installed `memora` for the plugin, as `launch.mjs mcp` or `launch.mjs hook`. It fetches
 * nothing, and stands aside for what `memora setup` has registered. A plugin is installed as a copy
 * of this folder, so this file imports nothing of the project.
 */
import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, delimiter, isAbsolute, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { pathToFileURL } from 'node:url';

const MISSING =
  'The Memora plugin needs the `memora` command, which is not on the PATH. To install it, run ' +
  '`npm ci && npm install --global .` in a clone of the Memora repository, then `memora setup claude`, ' +
  'and restart Claude Code.';

const command = process.argv[2];
const { CLAUDE_CONFIG_DIR, PATH = '' } = process.env;
const folder = CLAUDE_CONFIG_DIR || join(homedir(), '.claude');

function readJson(path) {
  try {
    return JSON.parse(new TextDecoder().decode(readFileSync(path))) ?? {};
  } catch {
    return {};
  }
}

function isRegisteredAlready() {
  if (command === 'hook') {
    const { hooks } = readJson(join(folder, 'settings.json'));
    return Object.values(hooks ?? {})
      .flat()
      .flatMap((group) => group?.hooks ?? [])
      .map((hook) => [hook?.command, hook?.args].flat().join(' '))
      .some((line) => /(?<![\w-])memora(?:\.js)?['"]? hook(?![\w-])/.test(line));
  }
  const { mcpServers } = readJson(join(CLAUDE_CONFIG_DIR || homedir(), '.claude.json'));
  const words = [mcpServers?.memora?.command, mcpServers?.memora?.args].flat().join(' ');
  return /memora(?:-pwa\S*|\.js|\.cmd)? mcp$/.test(words);
}

/** The installation that `memora setup` last named, or else the one on the PATH. */
function findMemora() {
  const { version, entry, env } = readJson(join(folder, 'memora.json'));
  if (version === 1) Object.assign(process.env, env);
  if (version === 1 && existsSync(entry)) return entry;
  // On Windows npm puts a batch file on the PATH, beside the package.
  const name =
    process.platform === 'win32' ? 'node_modules/memora-pwa/dist/bridge/memora.js' : 'memora';
  const found = PATH.split(delimiter)
    .filter(isAbsolute)
    .map((dir) => join(dir, name))
    .find((path) => existsSync(path) && statSync(path).isFile());
  return found && realpathSync(found);
}

/** A server with nothing to offer. One that exited would be reported as broken. */
async function serveNothing() {
  const { createInterface } = await import('node:readline');
  for await (const line of createInterface(process.stdin)) {
    if (!line.trim()) continue;
    const { id, method, params } = JSON.parse(line);
    if (id === undefined) continue;
    const serverInfo = { name: 'memora-idle', version: '1' };
    const result = {
      initialize: { protocolVersion: params?.protocolVersion, capabilities: {}, serverInfo },
      ping: {},
    }[method];
    const error = { code: -32601, message: 'Method not found' };
    console.log(JSON.stringify({ jsonrpc: '2.0', id, ...(result ? { result } : { error }) }));
  }
}

async function reportMissing() {
  if (command !== 'hook') {
    console.error(MISSING);
    process.exitCode = 1;
  } else if ((await text(process.stdin)).match(/"hook_event_name":\s*"SessionStart"/)) {
    console.log(JSON.stringify({ systemMessage: MISSING }));
  }
}

if (isRegisteredAlready()) {
  await (command === 'hook' ? text(process.stdin) : serveNothing());
} else {
  const memora = findMemora();
  if (!memora) await reportMissing();
  // In this process, since a second Node would cost each prompt its start-up time.
  else if (basename(memora) === 'memora.js') await import(pathToFileURL(memora).href);
  else
    (await import('node:child_process'))
      .spawn(memora, [command], { stdio: 'inherit' })
      .on('error', (error) => console.error(`${memora}: ${error.message}`))
      .on('close', (code) => (process.exitCode = command === 'hook' ? 0 : (code ?? 1)));
}
