import { defineConfig } from 'vitest/config';
import { wat } from './scripts/wat-plugin.ts';

/** These mock no module, so a worker loads the core once for all of them. */
const CORE = 'tests/unit/{features,model,protocol,search,store,text}/**/*.test.ts';

export default defineConfig({
  plugins: [wat()],
  test: {
    testTimeout: 120_000,
    maxWorkers: '100%',
    projects: [
      { extends: true, test: { name: 'core', include: [CORE], isolate: false } },
      {
        extends: true,
        test: { name: 'rest', include: ['tests/unit/**/*.test.ts'], exclude: [CORE] },
      },
    ],
  },
});
