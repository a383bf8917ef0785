/** The end of `npm start`: opens the app, and says how to connect an agent. */
import { spawnSync } from 'node:child_process';
import { resolve } from 'node:path';
import { commandLine } from '../src/lib/shared/format';

const shellCommand = (argv: string[]): string => commandLine(argv, process.platform === 'win32');

const entry = resolve('dist/bridge/memora.js');
const { status } = spawnSync(process.execPath, [entry, 'open'], { stdio: 'inherit' });
if (status !== 0) process.exit(status ?? 1);

// An agent's relay must find the same hub, and clients do not pass on the shell's variables.
const variables = ['MEMORA_HOME', 'MEMORA_PORT', 'MEMORA_MODELS', 'MEMORA_BROWSER'].flatMap(
  (name) => (process.env[name] ? ['--env', `${name}=${process.env[name]}`] : []),
);
const server = [...variables, '--', process.execPath, entry, 'mcp'];

console.log(`
The models (316 MB) are downloaded once, in the background.

Connect Claude Code, Codex or Cursor, with hooks where the client has them:
  ${shellCommand([process.execPath, entry, 'setup'])}

Or register only the server, in Claude Code:
  ${shellCommand(['claude', 'mcp', 'add', '--scope', 'user', 'memora', ...server])}

or in Codex:
  ${shellCommand(['codex', 'mcp', 'add', 'memora', ...server])}

To put \`memora\` on your PATH:
  ${shellCommand(['npm', 'install', '--global', resolve('.')])}`);
