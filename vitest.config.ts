import { defineConfig } from 'vitest/config';
import { wat } from './scripts/wat-plugin.ts';

export default defineConfig({
  plugins: [wat()],
  test: { include: ['tests/unit/**/*.test.ts'], testTimeout: 120_000, maxWorkers: '100%' },
});
