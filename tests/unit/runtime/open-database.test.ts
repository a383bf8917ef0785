/** What browsers throw when the database's files cannot be had. */
import { afterEach, expect, test, vi } from 'vitest';
import { installPool } from '../../../src/lib/runtime/engine/open-database';

afterEach(() => vi.useRealTimers());

async function install(name: string, failures: number) {
  vi.useFakeTimers();
  const installOpfsSAHPoolVfs = async () => {
    if (failures-- > 0) throw new DOMException('refused', name);
    return 'the pool';
  };
  const outcome = installPool({ installOpfsSAHPoolVfs } as any).catch((error) => error.code);
  await vi.runAllTimersAsync();
  return outcome;
}

test.each(['NoModificationAllowedError', 'InvalidStateError'])(
  'a database that is locked with %s is waited for, but not for ever',
  async (name) => {
    expect(await install(name, 20)).toBe('the pool');
    expect(await install(name, Infinity)).toBe('store_busy');
  },
);

test('a browser that has OPFS without access handles says so at once', async () => {
  expect(await install('NotSupportedError', 1)).toBe('no_storage');
});
