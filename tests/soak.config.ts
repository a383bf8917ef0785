import base from '../playwright.config';

// The kill test, for longer and with a new seed each time. Its title gives the seed, for SOAK_SEED.
process.env.SOAK_ROUNDS ??= '100';
process.env.SOAK_SEED ??= String(Date.now() % 100_000);

export default {
  ...base,
  testDir: 'e2e',
  testMatch: 'agents.spec.ts',
  globalSetup: './support/fetch-models.ts',
  outputDir: '../test-results',
};
