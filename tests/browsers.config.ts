import base from '../playwright.config';

// The app in Firefox and WebKitGTK, a change of the headless browser, and the multilingual embedder.
export default {
  ...base,
  testDir: 'browsers',
  globalSetup: './support/fetch-models.ts',
  outputDir: '../test-results',
  workers: 1,
  timeout: 600_000,
};
