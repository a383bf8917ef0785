/** Builds the app and the bridge into `dist/`, unless the sources are those of the last build. */
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { OPERATIONS } from '../src/lib/api';
import { inputSchemaOf } from '../src/lib/api/arguments';
import type { Build } from '../src/lib/protocol/messages';
import type { ToolEntry } from '../bridge/installation';
import { bundleBridge } from './bundle-bridge';
import { listAppFiles } from './list-app-files';

const SOURCES = [
  'src',
  'bridge',
  'static',
  'scripts',
  'package.json',
  'package-lock.json',
  'svelte.config.js',
  'vite.config.ts',
];

function hashSources(): string {
  const hash = createHash('sha256');
  const add = (path: string): void => {
    if (statSync(path).isFile()) hash.update(path).update(readFileSync(path));
    else for (const name of readdirSync(path).sort()) add(join(path, name));
  };
  SOURCES.filter(existsSync).forEach(add);
  return hash.digest('hex').slice(0, 16);
}

const id = hashSources();
if (
  !existsSync('dist/build.json') ||
  (JSON.parse(readFileSync('dist/build.json', 'utf8')) as Build).id !== id
) {
  console.error('Building Memora…');
  rmSync('dist', { recursive: true, force: true });
  // The output of `npm pack --json` and the like must stay clean, so Vite's goes to stderr.
  execFileSync(process.execPath, ['node_modules/vite/bin/vite.js', 'build', '--logLevel', 'warn'], {
    stdio: ['ignore', 2, 2],
    env: { ...process.env, MEMORA_BUILD_ID: id },
  });

  listAppFiles('dist/app', id);

  await bundleBridge();

  // The relay lists the tools from this file, and so needs no code of the core.
  const tools = OPERATIONS.map((operation): ToolEntry => ({
    name: operation.name,
    description: operation.description,
    effect: operation.effect,
    audience: operation.audience,
    files: operation.files,
    inputSchema: { ...inputSchemaOf(operation), type: 'object' },
  }));
  writeFileSync('dist/tools.json', JSON.stringify(tools));

  const { version } = JSON.parse(readFileSync('package.json', 'utf8')) as { version: string };
  writeFileSync(
    'dist/build.json',
    JSON.stringify({ version, id, builtAt: Date.now() } satisfies Build),
  );
}
