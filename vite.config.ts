import { createRequire } from 'node:module';
import { sveltekit } from '@sveltejs/kit/vite';
import { defineConfig } from 'vite';
import { secretlintWithoutNode } from './scripts/secretlint-plugin.ts';
import { wat } from './scripts/wat-plugin.ts';

const rolldownOptions = { checks: { pluginTimings: false } };

// The Markdown parser's browser build decodes entities through the DOM, which a worker lacks.
const ENTITIES = 'decode-named-character-reference';

export default defineConfig({
  plugins: [sveltekit(), wat(), secretlintWithoutNode()],
  resolve: { alias: { [ENTITIES]: createRequire(import.meta.url).resolve(ENTITIES) } },
  define: { __BUILD_ID__: JSON.stringify(process.env.MEMORA_BUILD_ID ?? 'unbuilt') },
  worker: { format: 'es', plugins: () => [wat(), secretlintWithoutNode()], rolldownOptions },
  build: {
    assetsInlineLimit: 0,
    reportCompressedSize: false,
    chunkSizeWarningLimit: 1_000,
    rolldownOptions,
  },
});
