import { defineConfig } from '@playwright/test';

// The time-outs only catch hangs. Speed is the benchmark's business.
export default defineConfig({
  testDir: 'tests/e2e',
  globalSetup: './tests/support/fetch-models.ts',
  workers: 1,
  timeout: 300_000,
  expect: { timeout: 60_000 },
  forbidOnly: Boolean(process.env.CI),
  reporter: 'list',
});
