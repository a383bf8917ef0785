import base from '../playwright.config';

// It needs PowerShell, so this is no part of `npm test`.
export default {
  ...base,
  testDir: 'powershell',
  globalSetup: './support/fetch-models.ts',
  outputDir: '../test-results',
};
