import base from '../vitest.config.ts';

export default {
  ...base,
  test: { include: ['tests/release/*.test.ts'], testTimeout: 600_000, maxWorkers: 1 },
};
