import base from '../playwright.config';

// New seeds each time. A title gives its seed: SOAK_SEED=7 SOAK_FAULTS=20 plays that one again.
process.env.SOAK_FAULTS ??= '1000';
process.env.SOAK_ROUNDS ??= '100';
process.env.SOAK_SEED ??= String(Date.now() % 100_000);

export default {
  ...base,
  testDir: '.',
  testMatch: ['faults/soak.spec.ts', 'e2e/agents.spec.ts'],
  fullyParallel: true,
  globalSetup: './support/fetch-models.ts',
  outputDir: '../test-results',
};
