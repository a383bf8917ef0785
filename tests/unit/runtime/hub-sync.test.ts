/** What a tab keeps of sync's set-up, for the times when its hub is down. */
import { beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { Cipher } from '../../../src/lib/protocol/sync/cipher';
import { newSecret } from '../../../src/lib/protocol/sync/secret';
import { Vault } from '../../../src/lib/protocol/sync/vault';
import { HubSync } from '../../../src/lib/runtime/sync/hub-sync';
import { createReplica } from '../../support/replica';
import { MemoryShelf } from '../../support/sync';

const world = vi.hoisted(() => ({ kept: new Map(), shelf: undefined as any, onOff: () => {} }));
vi.mock('idb-keyval', () => ({
  get: async (key) => world.kept.get(key),
  set: async (key, value) => void world.kept.set(key, structuredClone(value)),
  del: async (key) => void world.kept.delete(key),
}));
vi.mock('../../../src/lib/runtime/sync/courier', () => ({
  openCourier: (_target, _machine, onOff) => ((world.onOff = onOff), { ...world, close() {} }),
}));

const PATIENT = { timeout: 60_000 };
const setupOf = (vault: string): any => ({ vault, secret: newSecret(), target: {}, status: {} });
const [first, second] = [setupOf('first'), setupOf('second')];
const secrets = () => [...world.kept.values()].map(({ secret }) => secret);

function open(kind: 'tab' | 'headless' = 'tab') {
  const { memora, store } = createReplica();
  store.log.join('store', 0);
  const sync = new HubSync(memora, kind, () => {});
  onTestFinished(() => sync.goAlone(false));
  return Object.assign(sync, { tell: (setup) => sync.receive({ type: 'sync', setup }) });
}

beforeEach(async () => {
  world.kept.clear();
  world.shelf = new MemoryShelf();
  await new Vault(world.shelf, await Cipher.from(first.secret)).create();
});

test('only a tab keeps it, and only the one that the hub last named', () => {
  open('headless').tell(first);
  expect(secrets()).toEqual([]);
  const tab = open();
  tab.tell(first);
  tab.tell(second);
  expect(secrets()).toEqual([second.secret]);
  open().tell(null);
  expect(secrets()).toEqual([]);
});

test('a browser that was closed when sync was turned off erases it without the hub', async () => {
  open().tell(first);
  const tab = open();
  tab.goAlone(true);
  await expect.poll(() => tab.status?.state, PATIENT).toBe('synced');
  world.onOff();
  expect([secrets(), tab.status]).toEqual([[], null]);
});

test('so does one whose secret was replaced, and the hub can give it back', async () => {
  open().tell(second);
  const tab = open();
  tab.goAlone(true);
  await expect.poll(() => tab.status?.problem?.error, PATIENT).toBe('sync_wrong_secret');
  expect(secrets()).toEqual([]);
  tab.tell(second);
  expect(secrets()).toEqual([second.secret]);
});
