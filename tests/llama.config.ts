import base from '../playwright.config';

// Chat through a real llama.cpp server: `llama-server` on PATH, or LLAMA_SERVER.
export default {
  ...base,
  testDir: 'llama',
  globalSetup: './support/fetch-models.ts',
  outputDir: '../test-results',
  timeout: 900_000,
};
