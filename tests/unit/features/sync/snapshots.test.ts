/** A snapshot may be the only sound copy of a batch, and several devices write and erase it at once. */
import { dirname } from 'node:path/posix';
import { describe, expect, test } from 'vitest';
import { Cipher } from '../../../../src/lib/protocol/sync/cipher';
import { newSecret } from '../../../../src/lib/protocol/sync/secret';
import { Vault } from '../../../../src/lib/protocol/sync/vault';
import { standIn } from '../../../../src/lib/shared/lost';
import { contents, createDevice, MemoryShelf } from '../../../support/sync';

const cipher = await Cipher.from(newSecret());
const TEXTS = ['One', 'The code is 4711', 'Three'];
const MANIFEST = 'snapshot/manifest';
const textsOf = (device) =>
  contents(device)
    .memories.map(({ content }) => content)
    .sort();

const foldersOn = ({ files }: MemoryShelf) =>
  new Set([...files.keys()].filter((name) => name !== MANIFEST).map(dirname)).size;

/** Three packs, and a snapshot of them. */
async function cloud() {
  const shelf = new MemoryShelf();
  const device = (options = {}) => createDevice(shelf, cipher, options);
  const author = device();
  for (const text of TEXTS) {
    await author.add(text);
    await author.sync();
  }
  await author.syncer.putSnapshot();
  const log = [...author.store.log.batchesAfter({})];
  return {
    ...{ shelf, device, author, log },
    packs: shelf.stored.get(author.store.log.replica)!,
    holed: [log[0], standIn({ replica: log[1].replica, seq: 2 }, log[2]), log[2]],
    async expectWhole(texts = TEXTS) {
      const reader = device();
      for await (const { batches } of (await new Vault(shelf, cipher).getSnapshot())!.parts())
        reader.store.log.merge(batches);
      expect(textsOf(reader)).toEqual([...texts].sort());
    },
    async allFiles() {
      const opened = [...shelf.files].map(([name, body]) => cipher.open(name, body));
      return JSON.stringify(await Promise.all(opened));
    },
    /** Runs `other` just before the next such call. */
    before(method: string, suffix: string, other: () => Promise<unknown>) {
      const call = shelf[method].bind(shelf);
      shelf[method] = async (name, ...rest) => {
        if (name.endsWith(suffix)) {
          shelf[method] = call;
          await other();
        }
        return call(name, ...rest);
      };
    },
  };
}

describe('a batch that only the snapshot has', () => {
  test.each(['damaged', 'lost'])('fills a hole whose pack is %s', async (fate) => {
    const { device, packs, holed, expectWhole } = await cloud();
    if (fate === 'damaged') packs[1].body[20] ^= 1;
    else packs.splice(1);
    // Its journal has not taken the found batch by the time of the new snapshot.
    const repaired = device({ hasJournal: true });
    repaired.store.log.receive(holed);
    await repaired.sync();
    expect(textsOf(repaired)).toEqual(TEXTS);
    await repaired.syncer.putSnapshot();
    await expectWhole();
  });

  test('outlasts a device that was sent its stand-in', async () => {
    const { device, packs, holed, expectWhole } = await cloud();
    packs[1].body[20] ^= 1;
    const other = device();
    other.store.log.merge(holed.map((batch) => ({ ...batch, local: { received: true } })));
    await other.sync();
    await other.syncer.putSnapshot();
    await expectWhole();
  });

  test.each(['whole', 'without its manifest'])(
    'outlasts the loss of the last packs, in a snapshot that is %s',
    async (state) => {
      const { shelf, device, log, packs, expectWhole } = await cloud();
      packs.splice(1);
      if (state !== 'whole') shelf.files.get(MANIFEST)[20] ^= 1;
      const behind = device();
      behind.store.log.receive(log.slice(0, 1));
      await behind.sync();
      await behind.syncer.putSnapshot();
      await expectWhole();
      await behind.sync();
      expect(await shelf.vector()).toEqual({ [log[0].replica]: 3 });
    },
  );

  test('is saved from behind a damaged part', async () => {
    const { shelf, device, log, packs, expectWhole } = await cloud();
    packs.splice(1);
    shelf.files.clear();
    await new Vault(shelf, cipher).putSnapshot(
      { vector: { [log[0].replica]: 3 }, size: 3, purged: [] },
      log.map((batch) => ({ batches: [batch], vectors: [] })),
    );
    [...shelf.files.values()][1][20] ^= 1;
    const behind = device();
    behind.store.log.receive(log.slice(0, 1));
    await behind.sync();
    await behind.syncer.putSnapshot();
    await expectWhole(['One', 'Three']);
  });
});

describe('a snapshot that another device makes meanwhile', () => {
  async function pair() {
    const all = await cloud();
    const other = all.device();
    await other.sync();
    return { ...all, other };
  }

  test('outlasts a purge, without the text', async () => {
    const { author, other, before, expectWhole, allFiles } = await pair();
    await author.call('purge', { memory_id: 2 }, { caller: 'person' });
    before('listFiles', '', () => other.syncer.putSnapshot());
    await author.sync();
    await expectWhole(['One', 'Three']);
    expect(await allFiles()).not.toContain('is 4711');
  });

  test('loses no part to a purge while it goes up', async () => {
    const { author, other, before, expectWhole, allFiles } = await pair();
    await author.call('purge', { memory_id: 2 }, { caller: 'person' });
    before('putFile', MANIFEST, () => author.sync());
    await other.syncer.putSnapshot();
    await expectWhole(['One', 'Three']);
    expect(await allFiles()).not.toContain('is 4711');
  });

  test('loses no part to another snapshot while it goes up', async () => {
    const { author, other, before, expectWhole } = await pair();
    before('putFile', MANIFEST, () => author.syncer.putSnapshot());
    await other.syncer.putSnapshot();
    await expectWhole();
  });

  test('is not replaced by one that began earlier, and covers less', async () => {
    const { shelf, author, other, before, expectWhole } = await pair();
    before('putFile', '/0', async () => {
      await other.add('Four');
      await other.sync();
      await other.syncer.putSnapshot();
    });
    await expect(author.syncer.putSnapshot()).rejects.toMatchObject({ code: 'sync_busy' });
    await expectWhole([...TEXTS, 'Four']);
    expect(foldersOn(shelf)).toBe(1);
  });
});

test('the parts of an upload that was cut off lose purged text at once, and go in time', async () => {
  const { shelf, author, before, allFiles } = await cloud();
  before('putFile', MANIFEST, () => Promise.reject(new Error('cut')));
  await expect(author.syncer.putSnapshot()).rejects.toThrow('cut');
  await author.call('purge', { memory_id: 2 }, { caller: 'person' });
  await author.sync();
  expect(await allFiles()).not.toContain('is 4711');
  await author.syncer.putSnapshot();
  await author.syncer.putSnapshot();
  expect(foldersOn(shelf)).toBe(1);
});

test('an upload that fills the storage takes its parts away again', async () => {
  const { shelf, author, before, expectWhole } = await cloud();
  before('putFile', '/1', () => Promise.reject(new Error('full')));
  await expect(author.syncer.putSnapshot()).rejects.toThrow('full');
  expect(foldersOn(shelf)).toBe(1);
  await expectWhole();
});

test('a purge does not take the parts under a newer secret for damaged', async () => {
  const { shelf, before } = await cloud();
  const secret = newSecret();
  const [old, fresh] = [await Cipher.from(secret), await Cipher.from(newSecret())];
  shelf.files.clear();
  const [straggler, rotated] = [new Vault(shelf, old), new Vault(shelf, fresh)];
  await straggler.create();
  const part = { batches: [], vectors: [] };
  await straggler.putSnapshot({ vector: {}, size: 1, purged: [] }, [part]);
  before('getFile', '/0', () => rotated.takeOver(secret).then(() => rotated.reseal()));
  await expect(straggler.erase([], new Set(['x']))).rejects.toMatchObject({
    code: 'sync_wrong_secret',
  });
  for await (const read of (await rotated.getSnapshot())!.parts()) expect(read).toEqual(part);
});
