/** The end of `npm start`: opens the app, and says how to connect an agent. */
import { spawnSync } from 'node:child_process';
import { resolve } from 'node:path';
import { commandLine } from '../src/lib/ui/format';

const shellCommand = (argv: string[]): string => commandLine(argv, process.platform === 'win32');

const entry = resolve('dist/bridge/memora.js');
const { status } = spawnSync(process.execPath, [entry, 'open'], { stdio: 'inherit' });
if (status !== 0) process.exit(status ?? 1);

console.log(`
The models (316 MB) are downloaded once, in the background.

Connect Claude Code, Codex or Cursor:
  ${shellCommand([process.execPath, entry, 'setup'])}

To put \`memora\` on your PATH:
  ${shellCommand(['npm', 'install', '--global', resolve('.')])}`);
