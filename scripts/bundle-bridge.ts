/** With every dependency bundled, the installed package needs none and starts quickly. */
import { writeFileSync } from 'node:fs';
import { relative, resolve } from 'node:path';
import { build, type BuildOptions, type Plugin } from 'esbuild';

const OPTIONS = {
  outdir: 'dist/bridge',
  bundle: true,
  platform: 'node',
  target: 'node20',
  external: ['bufferutil', 'utf-8-validate'],
  logLevel: 'warning',
} satisfies BuildOptions;

const INLINED = ['./commands/hook', '../hook/respond'];

export async function bundleBridge(): Promise<void> {
  const entryPoints: Record<string, string> = {};

  // The other commands, and what a hook needs only at times, are modules that load on demand.
  const leaveLazyImports: Plugin = {
    name: 'leave-lazy-imports',
    setup: (esbuild) =>
      esbuild.onResolve({ filter: /^\./ }, ({ kind, path, resolveDir }) => {
        if (kind !== 'dynamic-import' || INLINED.includes(path)) return undefined;
        const source = resolve(resolveDir, path);
        const name = relative('.', source).replace(/[/\\]/g, '-');
        entryPoints[name] = source;
        return { path: `./${name}.mjs`, external: true };
      }),
  };
  // A hook runs on every tool call, and Node loads one CommonJS file far sooner than twenty modules.
  await build({
    ...OPTIONS,
    entryPoints: { memora: 'bridge/main.ts' },
    format: 'cjs',
    define: { 'import.meta.url': 'ownUrl' },
    banner: { js: `'use strict'; const ownUrl = require('node:url').pathToFileURL(__filename);` },
    plugins: [leaveLazyImports],
  });
  writeFileSync('dist/bridge/package.json', JSON.stringify({ type: 'commonjs' }));

  await build({
    ...OPTIONS,
    entryPoints,
    format: 'esm',
    splitting: true,
    outExtension: { '.js': '.mjs' },
    banner: {
      js: `import { createRequire } from 'node:module'; const require = createRequire(import.meta.url);`,
    },
  });
}
