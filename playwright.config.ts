import { chromium, defineConfig } from '@playwright/test';
import { findBrowser } from './bridge/browser/find';

// With no browser installed, `npm test` has fetched Playwright's.
if (!findBrowser(undefined)) process.env.MEMORA_BROWSER ??= chromium.executablePath();

// The time-outs only catch hangs. Speed is the benchmark's business.
export default defineConfig({
  testDir: 'tests/e2e',
  globalSetup: './tests/support/fetch-models.ts',
  // These would take `npm test` over a quarter of an hour. `npm run test:long` runs them.
  grepInvert: /@long/,
  workers: 2,
  timeout: 240_000,
  expect: { timeout: 60_000 },
  forbidOnly: Boolean(process.env.CI),
  reporter: 'list',
});
