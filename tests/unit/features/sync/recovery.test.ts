/** Lost batches, late snapshots, a tab without its hub, and a new recovery secret. */
import { expect, test, vi } from 'vitest';
import { Syncer } from '../../../../src/lib/features/sync/syncer';
import { Cipher } from '../../../../src/lib/protocol/sync/cipher';
import { rotate } from '../../../../src/lib/protocol/sync/rotate';
import { newSecret } from '../../../../src/lib/protocol/sync/secret';
import type { Setup } from '../../../../src/lib/protocol/sync/setup';
import { noVault, Vault } from '../../../../src/lib/protocol/sync/vault';
import { standIn } from '../../../../src/lib/shared/lost';
import { createReplica } from '../../../support/replica';
import { contents, createDevice, decrypted, MemoryShelf } from '../../../support/sync';

const secret = newSecret();
const cipher = await Cipher.from(secret);
const PERSON = { caller: 'person' };
const logOf = ({ store }) => [...store.log.batchesAfter({})];

test('a batch that a repair lost comes back from the cloud, and counts once everywhere', async () => {
  const shelf = new MemoryShelf();
  const [before, other, repaired] = [1, 2, 3].map(() => createDevice(shelf, cipher));
  for (const text of ['One', 'Two', 'Three']) await before.add(text);
  await before.sync();
  const log = logOf(before);
  log[1] = standIn({ replica: log[1].replica, seq: 2 }, log[2]);
  repaired.store.log.receive(log);
  expect(repaired.store.replication.holes()).toHaveLength(1);

  for (const device of [repaired, other]) await device.sync();
  expect(repaired.store.replication.holes()).toEqual([]);
  for (const device of [repaired, other]) expect(contents(device)).toEqual(contents(before));
});

test.each(['lives', 'is gone'])(
  'a purge reaches a snapshot that went up meanwhile, whose maker %s',
  async (fate) => {
    const shelf = new MemoryShelf();
    const [purger, maker] = [createDevice(shelf, cipher), createDevice(shelf, cipher)];
    await purger.add('The vault code is 4711');
    await purger.sync();
    await maker.sync();
    for (const start of [0, 100]) {
      const entries = Array.from({ length: 100 }, (_, n) => ({ content: `Note ${start + n}` }));
      await maker.call('create_batch', { entries });
    }
    const { putFile } = shelf;
    let isFirst = true;
    shelf.putFile = async (name, body) => {
      if (isFirst) {
        isFirst = false;
        await purger.call('purge', { memory_id: 1 }, PERSON);
        await purger.sync();
      }
      await putFile.call(shelf, name, body);
      if (fate === 'is gone' && name.endsWith('manifest')) throw new Error('gone');
    };
    await maker.sync().catch(() => undefined);
    shelf.putFile = putFile;
    const vault = new Vault(shelf, cipher);
    if (fate === 'is gone') {
      expect(JSON.stringify(await decrypted(vault))).toContain('is 4711');
      purger.clock.now += 61_000;
      await purger.sync();
    }
    expect(await vault.getSnapshot()).not.toBeNull();
    expect(JSON.stringify(await decrypted(vault))).not.toContain('is 4711');
  },
);

test('a tab without its hub sends what no journal can void, and later takes the hub’s numbers', async () => {
  const shelf = new MemoryShelf();
  const [headless, phone] = [createDevice(shelf, cipher), createDevice(shelf, cipher)];
  const tab = createDevice(shelf, cipher, { hasJournal: 'away' });
  await headless.call('create', { content: 'By an agent' }, {}, { lease: 'first' });
  await headless.sync();
  await tab.add('In the tab');
  await tab.call('create', { content: 'Never answered' }, {}, { lease: 'second' });
  await tab.sync();
  await phone.sync();
  expect(
    contents(phone)
      .memories.map(({ content }) => content)
      .sort(),
  ).toEqual(['By an agent', 'In the tab']);

  tab.store.log.receive(logOf(headless));
  expect((await tab.call('get', { memory_id: 1 })).memory.content).toBe('By an agent');
});

test('a rotation that is cut off at any step can be finished, and leaves nothing for the old secret', async () => {
  for (let cutAt = 1, isCut = true; isCut; cutAt++) {
    const shelf = new MemoryShelf();
    const old = new Vault(shelf, cipher);
    await old.create();
    const straggler = createDevice(shelf, cipher);
    for (const text of ['One', 'Two', 'Three', 'Four']) {
      await straggler.add(text);
      await straggler.sync();
    }
    await straggler.syncer.putSnapshot();

    let setup: Setup = { v: 1, secret, target: { kind: 'worker', url: '', token: 'token' } };
    let steps = 0;
    const flaky = Object.create(shelf);
    for (const method of ['putFile', 'replace', 'deleteFile'])
      flaky[method] = (...args) =>
        ++steps === cutAt ? Promise.reject(new Error('cut')) : shelf[method](...args);
    const run = () => rotate(setup, flaky, (kept) => (setup = kept));
    await run().catch((error) => {
      expect(error.message).toContain('rotate` again');
      return run();
    });
    isCut = steps >= cutAt;

    // It has not noticed yet.
    await straggler.add('Five');
    await straggler.sync();
    const vault = new Vault(shelf, await Cipher.from(setup.secret));
    const joiner = createReplica();
    const options = { hasJournal: false, confirm: async () => {}, signal: { aborted: false } };
    await new Syncer(joiner.memora, vault, {
      ...options,
      vault: (await vault.identify())!,
    }).round();
    expect(contents(joiner)).toEqual(contents(straggler));
    expect(await vault.getSnapshot()).not.toBeNull();

    expect(setup.former).toBeUndefined();
    for (const [name, body] of shelf.files) expect(await cipher.open(name, body)).toBeUndefined();
    for (const [replica, packs] of shelf.stored)
      for (const { first } of packs)
        await expect(old.read(replica, first, first).next()).rejects.toThrow('changed');
  }
});

test('a device with the old secret stops within a minute, and uploads no snapshot', async () => {
  const shelf = new MemoryShelf();
  const vault = new Vault(shelf, cipher);
  await vault.create();
  const device = createReplica();
  const confirm = async () => void (await vault.identify());
  const options = { vault: 'v', hasJournal: false, confirm, signal: { aborted: false } };
  const syncer = new Syncer(device.memora, vault, options);
  await rotate({ v: 1, secret, target: { kind: 'worker', url: '', token: 't' } }, shelf, () => {});

  await expect(syncer.putSnapshot()).rejects.toMatchObject({ code: 'sync_wrong_secret' });
  await device.add('Later');
  device.clock.now += 61_000;
  await expect(syncer.round()).rejects.toMatchObject({ code: 'sync_wrong_secret' });
  expect(await shelf.vector()).toEqual({});
});

test.each(['the pack', 'only its head'])(
  'an upload that outlives the emptying of a bucket is reported, and leaves no gap (%s)',
  async (left) => {
    const shelf = new MemoryShelf();
    const open = async (device) => {
      const vault = new Vault(shelf, cipher);
      const id = (await vault.identify())!;
      const confirm = async () => {
        if ((await vault.identify()) !== id) throw noVault();
      };
      const options = { vault: id, hasJournal: false, confirm, signal: { aborted: false } };
      return new Syncer(device.memora, vault, options);
    };
    await new Vault(shelf, cipher).create();
    const [a, b] = [createReplica(), createReplica()];
    const syncer = await open(a);
    for (const text of ['First', 'Second']) await a.add(text);
    await syncer.round();

    await a.add('Third');
    const add = shelf.add.bind(shelf);
    vi.spyOn(shelf, 'add').mockImplementationOnce((...args) => {
      shelf.files.clear();
      shelf.stored.clear();
      return add(...args);
    });
    await expect(syncer.round()).rejects.toMatchObject({ code: 'sync_no_vault' });
    const leftover = await shelf.vector();
    if (left === 'only its head') {
      shelf.stored.clear();
      vi.spyOn(shelf, 'vector').mockResolvedValue(leftover);
    }

    await new Vault(shelf, cipher).create(leftover);
    await (await open(a)).round();
    await (await open(b)).round();
    expect(contents(b)).toEqual(contents(a));
    expect(await b.listed()).toHaveLength(3);
  },
);
