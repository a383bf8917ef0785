import base from '../playwright.config';

export default {
  ...base,
  testDir: 'e2e',
  grep: /@long/,
  grepInvert: undefined,
  globalSetup: './support/fetch-models.ts',
  outputDir: '../test-results',
};
