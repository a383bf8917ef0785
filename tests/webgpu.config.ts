import base from '../playwright.config';

// The models on a software WebGPU adapter, which takes minutes.
export default {
  ...base,
  testDir: 'webgpu',
  globalSetup: './support/fetch-models.ts',
  outputDir: '../test-results',
  timeout: 900_000,
};
