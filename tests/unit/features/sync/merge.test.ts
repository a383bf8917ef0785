import { describe, expect, test } from 'vitest';
import { Cipher } from '../../../../src/lib/protocol/sync/cipher';
import { newSecret } from '../../../../src/lib/protocol/sync/secret';
import { Vault } from '../../../../src/lib/protocol/sync/vault';
import { contents, copyOf, createDevice, decrypted, MemoryShelf } from '../../../support/sync';

const cipher = await Cipher.from(newSecret());
const PERSON = { caller: 'person' };

/** Two devices that share memory #1. The second one's clock is a minute ahead. */
async function pair(start = '2026-03-01T12:01:00Z') {
  const shelf = new MemoryShelf();
  const [a, b] = [createDevice(shelf, cipher), createDevice(shelf, cipher, { start })];
  const meet = async () => {
    for (const device of [a, b, a, b]) await device.sync();
    expect(contents(a)).toEqual(contents(b));
  };
  await a.add('Sessions live in Redis', { tags: ['old', 'kept'] });
  await meet();
  const stored = async () => JSON.stringify(await decrypted(new Vault(shelf, cipher)));
  return { shelf, a, b, meet, stored, newcomer: () => createDevice(shelf, cipher) };
}

test('fields and tags merge, and of two texts the loser stays in the history', async () => {
  const { a, b, meet } = await pair();
  await a.call('update', {
    memory_id: 1,
    content: 'Edit of a',
    tags: ['kept', 'x'],
    metadata: { owner: 'Mira' },
  });
  await b.call('update', {
    memory_id: 1,
    content: 'Edit of b',
    tags: ['old', 'kept', 'y'],
    metadata: { due: 'May' },
  });
  await meet();
  const { memory } = await a.call('get', { memory_id: 1 });
  expect(memory).toMatchObject({
    content: 'Edit of b',
    tags: ['kept', 'x', 'y'],
    metadata: { owner: 'Mira', due: 'May' },
  });
  expect(JSON.stringify(await b.call('get', { memory_id: 1, follow: 'full_history' }))).toContain(
    'Edit of a',
  );
});

test('a statement that one device outdates follows the other’s edit, and is undone there', async () => {
  const { a, b, meet } = await pair();
  const text = 'Carts expire after an hour.';
  const memory_id = await a.add(`${text} Prices are net.`);
  await meet();
  const { decision_id } = await a.absorb('Carts last a day.', {
    supersedes: [{ id: memory_id, text }],
  });
  await b.call('update', { memory_id, content: `Prices are gross. ${text}` });
  await meet();
  const shown = async () => (await a.call('list', { query: 'Prices' })).memories[0].content_preview;
  expect(await shown()).toBe('Prices are gross. …');
  await b.call('review', { undo: decision_id });
  await meet();
  expect(await shown()).toBe(`Prices are gross. ${text}`);
});

test.each(['1970-01-02', '2400-01-01'])(
  'a clock that says %s blocks no later edit',
  async (day) => {
    const { a, b, meet } = await pair(`${day}T00:00:00Z`);
    for (const [turn, device] of [b, a, b, a, a].entries()) {
      await device.call('update', { memory_id: 1, content: `Turn ${turn}` });
      await meet();
      expect((await b.call('get', { memory_id: 1 })).memory.content).toBe(`Turn ${turn}`);
    }
  },
);

describe('the review inbox gets', () => {
  test('two supersessions of one memory, once', async () => {
    const { a, b, meet, newcomer } = await pair();
    for (const [device, text] of [
      [a, 'Moved to Valkey'],
      [b, 'Moved to Postgres'],
    ] as const)
      await device.call('link', {
        from_id: await device.add(text),
        to_id: 1,
        edge_type: 'supersedes',
      });
    await meet();
    const { items } = await a.call('review');
    expect(items).toMatchObject([
      { preview: 'Moved to Postgres', match_preview: 'Moved to Valkey' },
    ]);

    await a.call('review', { memory_id: items[0].memory_id, verdict: 'related' });
    await meet();
    // A browser that was refilled from the journal compares everything again.
    b.db.run(`DELETE FROM meta WHERE key LIKE 'sync%'`);
    const c = newcomer();
    for (const device of [b, c]) {
      device.restart();
      await device.sync();
      expect((await device.call('review')).total).toBe(0);
    }
  });

  test('a fact that both absorbed, in the same words or in others', async () => {
    const { a, b, meet } = await pair();
    for (const { models } of [a, b]) models.rule('Backups run', 'The backups run', 'duplicate');
    await a.absorb('Deploys happen on Tuesdays');
    await b.absorb('deploys happen on tuesdays.');
    await a.absorb('Backups run every night at two');
    await b.absorb('The backups run at two each night');
    await a.absorb('Invoices of the shop are sent as PDF');
    await b.absorb('Invoices of the shop are sent on Fridays');
    a.models.available = b.models.available = false;
    await meet();
    expect((await a.call('review')).total).toBe(1);

    b.models.available = true;
    await meet();
    expect((await a.call('review')).items).toMatchObject([
      { suspected: 'duplicate', match_preview: 'Backups run every night at two' },
      { suspected: 'duplicate', match_preview: 'Deploys happen on Tuesdays' },
    ]);
  });
});

test('a purge erases the log, the snapshot, and an edit that crossed it', async () => {
  const { shelf, a, b, meet, stored } = await pair();
  await a.syncer.putSnapshot();
  await b.call('update', { memory_id: 1, content: 'Sessions live in Redis 7' });
  await a.call('purge', { memory_id: 1 }, PERSON);
  const { add } = shelf;
  shelf.add = async (...args) => {
    shelf.add = add;
    await a.sync();
    return shelf.add(...args);
  };
  await b.sync();
  expect(await stored()).toContain('Redis 7');

  await a.sync();
  expect(await stored()).not.toContain('Redis');
  await meet();
  expect(JSON.stringify([...b.store.log.batchesAfter({})])).not.toContain('Redis');
});

test('a purge erases an upload that arrived only after its device had given up on it', async () => {
  const { shelf, a, stored } = await pair();
  const memory_id = await a.add('The vault code is 4711');
  await a.add('Another note');
  const { add } = shelf;
  let late;
  shelf.add = async (...args) => {
    late ??= args;
    throw new Error('cut');
  };
  await expect(a.sync()).rejects.toThrow('cut');
  await a.call('purge', { memory_id }, PERSON);
  await expect(a.sync()).rejects.toThrow('cut');
  shelf.add = add;
  await shelf.add(late[0], late[1]);
  expect(await stored()).toContain('code is 4711');

  await a.sync();
  expect(await stored()).not.toContain('code is 4711');
});

test('a copied profile takes a new id, and neither history is lost', async () => {
  const { shelf, a } = await pair();
  const copy = createDevice(shelf, cipher, { handle: copyOf(a.handle) });
  await a.add('Of the original');
  await copy.add('Of the copy');
  for (const device of [a, copy, a]) await device.sync();
  expect(copy.store.log.replica).not.toBe(a.store.log.replica);
  expect(contents(a).memories).toHaveLength(3);
  expect(contents(copy)).toEqual(contents(a));
});

test('numbers, leases and replies stay here, and so does what the journal may still void', async () => {
  const shelf = new MemoryShelf();
  const a = createDevice(shelf, cipher, { hasJournal: true });
  const { log } = a.store;
  const request = {
    id: 'r',
    tool: 'memory_create',
    args: { content: 'Note' },
    project: 'demo',
    caller: 'agent',
  } as const;
  await a.memora.call(request, { lease: 'epoch' });
  expect((await a.sync()).sent).toBe(0);
  log.acknowledge([{ replica: log.replica, seq: 1 }]);
  expect((await a.sync()).sent).toBe(1);
  expect(await decrypted(new Vault(shelf, cipher))).toEqual([
    { ...[...log.batchesAfter({})][0], local: undefined },
  ]);
});

test('a new device starts from the snapshot, with its vectors, and reads only what follows', async () => {
  const { shelf, a, newcomer } = await pair();
  await a.call('create_batch', {
    entries: Array.from({ length: 150 }, (_, n) => ({ content: `Note ${n}` })),
  });
  await a.memora.catchUp();
  await a.sync();
  await a.add('After the snapshot');
  await a.sync();
  for (const packs of shelf.stored.values()) packs.splice(0, packs.length - 1);

  const c = newcomer();
  await c.sync();
  expect(contents(c)).toEqual(contents(a));
  expect(c.store.embeddings.missing('words')).toHaveLength(1);
});

describe('with a damaged pack that only the snapshot makes up for', () => {
  async function repaired() {
    const devices = await pair();
    const { shelf, a } = devices;
    const memory_id = await a.add('The vault code is 4711');
    await a.memora.catchUp();
    await a.sync();
    await a.syncer.putSnapshot();
    const packs = shelf.stored.get(a.store.log.replica)!;
    packs[0].body[20] ^= 1;
    const texts = async () => {
      const c = devices.newcomer();
      await c.sync();
      return contents(c).memories.map(({ content }) => content);
    };
    return { ...devices, memory_id, packs, texts };
  }

  test('a purge keeps the snapshot, without the text or its vector', async () => {
    const { shelf, a, memory_id, texts } = await repaired();
    const { uid } = a.store.present.requireAny(memory_id);
    await a.call('purge', { memory_id }, PERSON);
    await a.sync();
    expect(await texts()).toEqual(['Sessions live in Redis']);
    const parts = [];
    for await (const part of (await new Vault(shelf, cipher).getSnapshot())!.parts())
      parts.push(part);
    expect(JSON.stringify(parts)).not.toContain('vault code');
    expect(parts.flatMap(({ vectors }) => vectors.map((one) => one.uid === uid))).toEqual([false]);
  });

  test('a purge of what is in that pack writes it anew', async () => {
    const { a, stored } = await repaired();
    await a.call('purge', { memory_id: 1 }, PERSON);
    await a.sync();
    expect(await stored()).not.toContain('Redis');
    expect(await stored()).toContain('vault code');
  });

  test('a new snapshot that arrives damaged does not replace it', async () => {
    const { shelf, a, texts } = await repaired();
    const putFile = shelf.putFile.bind(shelf);
    shelf.putFile = (name, body) => putFile(name, name.endsWith('/0') ? body.slice(1) : body);
    await expect(a.syncer.putSnapshot()).rejects.toMatchObject({ code: 'sync_busy' });
    expect(await texts()).toHaveLength(2);
  });
});

const TAMPERINGS = {
  changed: (packs) => (packs[1].body[20] ^= 1),
  swapped: (packs) => ([packs[1].body, packs[2].body] = [packs[2].body, packs[1].body]),
  'of another replica': (packs, others) => (packs[1].body = others[1].body),
  missing: (packs) => packs.splice(1, 1),
  'said to be longer': (packs) => (packs[1].last += 1),
};

test.each(Object.keys(TAMPERINGS))(
  'a batch that is %s is noticed, and a repair gets past it',
  async (how) => {
    const { shelf, a, b, meet, newcomer } = await pair();
    for (const text of ['Second', 'Third']) {
      await a.add(`${text} of a`);
      await b.add(`${text} of b`);
      await meet();
    }
    TAMPERINGS[how](...[a, b].map(({ store }) => shelf.stored.get(store.log.replica)));

    const c = newcomer();
    await c.add('Own');
    await expect(c.sync()).rejects.toThrow(/batch 2 of replica \w+ is missing, changed or swapped/);
    expect(
      contents(c)
        .memories.map(({ content }) => content)
        .sort(),
    ).toEqual([...['Own', 'Second of b', 'Sessions live in Redis', 'Third of b']]);

    await a.sync();
    await a.syncer.putSnapshot();
    await c.sync();
    expect(contents(c)).toEqual(contents(a));
  },
);

test('a cloud that lost its newest batches, or all of them, is filled again', async () => {
  const { shelf, a, b, meet, newcomer } = await pair();
  await a.add('Second');
  await meet();
  for (const lose of [
    () => shelf.stored.get(a.store.log.replica)!.pop(),
    () => shelf.stored.clear(),
  ]) {
    lose();
    await b.sync();
    const c = newcomer();
    await c.sync();
    expect(contents(c)).toEqual(contents(a));
  }
});
