import base from '../playwright.config';

// Claude Code and Codex themselves, from npm. They are large, so this is no part of `npm test`.
export default {
  ...base,
  testDir: 'clients',
  globalSetup: ['./support/fetch-models.ts', './clients/install.ts'],
  outputDir: '../test-results',
};
