import { sveltekit } from '@sveltejs/kit/vite';
import { defineConfig } from 'vite';
import { secretlintWithoutNode } from './scripts/secretlint-plugin.ts';
import { wat } from './scripts/wat-plugin.ts';

const rolldownOptions = { checks: { pluginTimings: false } };

export default defineConfig({
  plugins: [sveltekit(), wat(), secretlintWithoutNode()],
  define: { __BUILD_ID__: JSON.stringify(process.env.MEMORA_BUILD_ID ?? 'unbuilt') },
  worker: { format: 'es', plugins: () => [wat(), secretlintWithoutNode()], rolldownOptions },
  build: {
    assetsInlineLimit: 0,
    reportCompressedSize: false,
    chunkSizeWarningLimit: 1_000,
    rolldownOptions,
  },
});
