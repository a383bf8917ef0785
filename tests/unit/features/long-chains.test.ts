/** The work of a call is counted in steps, so that a slow machine changes nothing. */
import { beforeAll, expect, test, vi } from 'vitest';
import { Chain } from '../../../src/lib/model/chains';
import { current } from '../../format-1/build';
import { Device } from '../../format-1/device';
import { sqlite } from '../../support/replica';

const [SHORT, LONG] = [250, 1_000];
const OPERATIONS_PER_TICK = 10;

/** The instructions that SQLite runs, and the versions that are visited outside it. */
async function stepsOf({ replica: { handle } }: Device, work: () => unknown) {
  let steps = 0;
  const { upTo } = Chain.prototype;
  const spy = vi.spyOn(Chain.prototype, 'upTo').mockImplementation(function (...args) {
    const visited = upTo.apply(this, args);
    steps += 1 + visited.length;
    return visited;
  });
  const tick = () => ((steps += OPERATIONS_PER_TICK), 0);
  sqlite.capi.sqlite3_progress_handler(handle, OPERATIONS_PER_TICK, tick, 0);
  try {
    await work();
  } finally {
    sqlite.capi.sqlite3_progress_handler(handle, 0, 0, 0);
    spy.mockRestore();
  }
  return steps;
}

/** Replaces the newest version by another. */
function update({ store, replica }: Device, port: number) {
  replica.clock.now += 1_000;
  const draft = { project: 'shop', content: `The port is ${port}`, tags: [], metadata: {} };
  store.log.write({ request: `update${port}`, tool: 'test' }, (tx) => {
    const [uid, older] = [tx.create(draft), store.present.byNumber(port - 1)];
    if (older) tx.connect(uid, older.uid, 'supersedes');
  });
}

const chains = new Map<number, Uint8Array>();
const withChain = (length: number) =>
  new Device(current, 'reader', { database: chains.get(length), start: '2026-05-01T12:00:00Z' });

beforeAll(async () => {
  const device = new Device(current, 'author');
  for (let port = 1; port <= LONG; port++) {
    update(device, port);
    if (port !== SHORT && port !== LONG) continue;
    await device.embed();
    chains.set(port, device.database);
  }
}, 120_000);

const call = (tool: string, args: object) => (device: Device) => device.call(tool, args);
const ids = (length: number) => Array.from({ length }, (_, index) => index + 1);

const WALKS: Record<string, (device: Device, length: number) => unknown> = {
  digest: call('memory_digest', { topic: 'port' }),
  context: call('memory_context', { follow: 'full_history' }),
  briefing: call('hook_briefing', {}),
  get: call('memory_get', { memory_id: 1 }),
  history: call('memory_get', { memory_id: 1, follow: 'full_history' }),
  search: call('memory_hybrid_search', { query: 'port', follow: 'full_history' }),
  'a list of all versions': call('memory_list', { follow: 'all', limit: -1 }),
  'a list of the latest': call('memory_list', { follow: 'latest' }),
  'a list of the past': call('memory_list', { as_of: '2026-04-01T12:02:00Z' }),
  'the app’s page': call('app_memory', { memory_id: 1, versions: LONG }),
  'the app’s graph': call('app_graph', { superseded: true }),
  'the app’s timeline': call('app_timeline', { limit: LONG }),
  'an export': (device) => device.export(),
  'a Markdown export': call('memory_export_part', { format: 'markdown' }),
  'a delete of all versions': (device, length) =>
    device.call('memory_delete_batch', { ids: ids(length) }),
  'a purge': call('memory_purge', { memory_id: 2 }),
};

test.each(Object.entries(WALKS))(
  '%s grows with a chain, and no faster',
  async (_, walk) => {
    const steps = (length: number) => {
      const device = withChain(length);
      return stepsOf(device, () => walk(device, length));
    };
    // Four times the length: the square would take sixteen times the steps.
    expect(await steps(LONG)).toBeLessThan(5 * (await steps(SHORT)));
  },
  60_000,
);

test.each<[string, (from: Device, to: Device) => Promise<unknown>]>([
  ['a refill', async (from, to) => to.store.log.receive([...from.store.log.batchesAfter({})])],
  ['an import', async (from, to) => to.import(await from.export())],
])(
  'so does %s',
  async (_, copy) => {
    const steps = async (length: number) => {
      const device = new Device(current, 'copy');
      const counted = await stepsOf(device, () => copy(withChain(length), device));
      expect((await device.call('memory_list')).memories).toMatchObject([{ id: length }]);
      return counted;
    };
    expect(await steps(LONG)).toBeLessThan(5 * (await steps(SHORT)));
  },
  120_000,
);

test('one more update costs the same, however long the chain', async () => {
  const steps = (length: number) => {
    const device = withChain(length);
    return stepsOf(device, () => update(device, length + 1));
  };
  expect(await steps(LONG)).toBeLessThan(2 * (await steps(SHORT)));
});

test('a digest and the app show the end of a long chain, and say that there is more', async () => {
  const device = withChain(LONG);
  const [chain] = (await device.call('memory_digest', { topic: 'port' })).lineage_chains;
  expect(chain).toMatchObject({ ids: ids(LONG).slice(-50), earlier: 950, active_ids: [LONG] });
  const { versions, hasEarlier } = await device.call('app_memory', { memory_id: 1 });
  expect([versions.map(({ id }) => id), hasEarlier]).toEqual([ids(LONG).slice(-50), true]);
});
