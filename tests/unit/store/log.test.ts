import { describe, expect, test } from 'vitest';
import { Database } from '../../../src/lib/store/db/database';
import { migrate } from '../../../src/lib/store/db/migrations';
import { toVoid } from '../../../src/lib/shared/batch';
import { seeded } from '../../../bench/random';
import { createReplica, sqlite } from '../../support/replica';

const logOf = (replica) => [...replica.store.log.batchesAfter({})];
const PERSON = { caller: 'person' };

/** A call as the hub makes it. */
const leased = async (r, id: string, content: string, lease = 'epoch') =>
  r.memora.call(
    { id, tool: 'memory_create', args: { content }, project: 'demo', caller: 'agent' },
    { lease },
  );

/** Everything but numbers, which belong to a machine. */
const contents = ({ db }) => ({
  memories: db.all(
    `SELECT m.uid, content, tags, metadata, trashed_at, superseded, same_as FROM memories m
     JOIN texts t ON t.id = text_id ORDER BY m.uid`,
  ),
  links: db.all('SELECT * FROM links ORDER BY source, target'),
});

test.each(Array.from({ length: 25 }, (_, seed) => seed))(
  'replicas with wrong clocks converge, seed %i',
  async (seed) => {
    const random = seeded(seed);
    const pick = (list) => list[Math.floor(random() * list.length)];
    const replicas = ['2020', '2026', '2031'].map((year) =>
      createReplica({ start: `${year}-01-01T00:00:00Z` }),
    );
    const pull = (to, from) => {
      const held = Object.fromEntries(logOf(to).map(({ replica, seq }) => [replica, seq]));
      to.store.log.receive([...from.store.log.batchesAfter(held)]);
    };

    for (let step = 0; step < 60; step++) {
      const r = pick(replicas);
      const ids = r.db.column('SELECT number FROM memories');
      const [memory_id, other] = [pick(ids), pick(ids)];
      r.clock.now += 1000;
      await pick([
        () => r.add(`Note ${step}`),
        () => r.add(`Note ${step}`),
        () => r.call('update', { memory_id, content: `Edit ${step}` }),
        () =>
          r.call('update', {
            memory_id,
            tags: [pick(['a', 'b', 'c'])],
            metadata: { [pick(['x', 'y'])]: step },
          }),
        () =>
          r.call('link', {
            from_id: memory_id,
            to_id: other,
            edge_type: pick(['supersedes', 'references']),
          }),
        () => r.call(pick(['delete', 'restore']), { memory_id }),
        () => (random() < 0.2 ? r.call('purge', { memory_id }, PERSON) : Promise.resolve()),
        async () => pull(r, pick(replicas)),
        async () => pull(r, pick(replicas)),
      ])().catch((error) => expect(error.code).toMatch(/invalid_input|not_found/));
    }
    for (const to of [...replicas, ...replicas]) for (const from of replicas) pull(to, from);

    expect(contents(replicas[0]).memories.length).toBeGreaterThan(2);
    for (const r of replicas.slice(1)) expect(contents(r)).toEqual(contents(replicas[0]));
  },
);

test('concurrent edits to different fields both survive, and a losing text stays in the history', async () => {
  const [a, b] = [createReplica(), createReplica()];
  await a.add('Original');
  b.store.log.receive(logOf(a));
  await a.call('update', { memory_id: 1, content: 'From A', tags: ['a'] });
  b.clock.now += 1;
  await b.call('update', { memory_id: 1, content: 'From B', tags: ['b'], metadata: { k: 1 } });
  a.store.log.receive(logOf(b).slice(1));
  expect((await a.call('get', { memory_id: 1, follow: 'full_history' })).memory).toMatchObject({
    content: 'From B',
    tags: ['a', 'b'],
    metadata: { k: 1 },
    revisions: [{ content: 'Original' }, { content: 'From A' }],
  });
});

describe('a retried call', () => {
  test('takes effect once, and gets the first answer from any replica', async () => {
    const [a, b] = [createReplica(), createReplica()];
    const first = await leased(a, 'r1', 'Only once');
    b.store.log.receive(logOf(a));
    expect(await leased(b, 'r1', 'Only once')).toEqual(JSON.parse(JSON.stringify(first)));
    expect(await b.listed()).toEqual([1]);
  });

  test('goes on with an absorb where the first attempt ended', async () => {
    const r = createReplica();
    const request = {
      id: 'r1',
      tool: 'memory_absorb',
      args: { facts: ['One fact', 'Second thing'] },
      project: 'demo',
      caller: 'agent',
    } as const;
    const signal = { aborted: false };
    expect(
      await r.memora.call(request, { signal, onProgress: () => (signal.aborted = true) }),
    ).toMatchObject({ failure: { error: 'cancelled' } });
    expect(await r.listed()).toEqual([1]);
    expect(await r.memora.call(request)).toMatchObject({
      result: { created: 2, decisions: [{ memory_id: 1 }, { memory_id: 2 }] },
    });
  });

  test('stands once when the deposed engine had committed it too', async () => {
    const [frozen, successor] = [createReplica(), createReplica()];
    await leased(frozen, 'r2', 'Retried', 'old');
    await leased(successor, 'r1', 'Came between', 'new');
    await leased(successor, 'r2', 'Retried', 'new');

    const [late] = logOf(frozen);
    frozen.store.log.receive(logOf(successor));
    frozen.store.log.acknowledge([toVoid(late)]);
    successor.store.log.receive([toVoid(late)]);
    for (const r of [frozen, successor]) {
      expect((await r.call('list')).memories).toMatchObject([
        { id: 2, content_preview: 'Retried' },
        { id: 1, content_preview: 'Came between' },
      ]);
    }
  });
});

describe('numbers', () => {
  test('one given while the hub is down yields to a claim', async () => {
    const [offline, serving] = [createReplica(), createReplica()];
    offline.store.log.join('store', 0);
    expect((await offline.call('create', { content: 'Written offline' })).memory).toMatchObject({
      id: 1,
      provisional: true,
    });
    await leased(serving, 'r1', 'Given to an agent');
    offline.store.log.receive(logOf(serving));
    expect((await offline.call('get', { memory_id: 1 })).memory.content).toBe('Given to an agent');
    expect((await offline.call('get', { memory_id: 2 })).memory.content).toBe('Written offline');
  });

  test('none is used again after a purge, or after a journal was lost', async () => {
    const r = createReplica();
    await leased(r, 'r1', 'Purged soon');
    await r.call('purge', { memory_id: 1 }, PERSON);
    expect(await r.add('Next')).toBe(2);
    r.store.log.join('store', 40);
    expect(await r.add('After the loss')).toBe(42);
  });

  test('a tab that is opened without its hub keeps clear of the numbers that were lost', async () => {
    const before = createReplica();
    before.store.log.join('store', 40);
    expect(await createReplica({ handle: before.handle }).add('Written offline')).toBe(41);
  });
});

test('a copied profile takes a new replica id, and both copies keep their writes', async () => {
  const original = createReplica();
  await original.add('Shared past');
  const copy = createReplica();
  copy.store.log.receive(logOf(original));
  copy.db.setMeta('replica', original.store.log.replica);
  await original.add('From the original');
  await copy.add('From the copy');

  expect(copy.store.log.receive(logOf(original).slice(1))).toBe(true);
  expect(copy.store.log.replica).not.toBe(original.store.log.replica);
  original.store.log.receive([...copy.store.log.batchesAfter(copy.store.log.journalledVector())]);
  expect(contents(original).memories).toHaveLength(3);
  expect(contents(copy)).toEqual(contents(original));
});

describe('what a newer version wrote', () => {
  test('a batch is kept and passed on, unread', async () => {
    const r = createReplica();
    const changes = [{ uids: ['u'], payload: 'not even JSON' }];
    const batch = {
      v: 2,
      replica: 'future',
      seq: 1,
      hlc: 1,
      at: 1,
      request: 'x',
      tool: 'y',
      novelty: [1],
      changes,
    };
    r.store.log.receive([batch]);
    expect(logOf(r)).toEqual([batch]);
    expect(await r.listed()).toEqual([]);
  });

  test('a database is refused untouched', () => {
    const db = new Database(new sqlite.oo1.DB(':memory:'));
    db.exec('PRAGMA user_version = 999');
    expect(() => migrate(db)).toThrow('written by a newer version');
    expect(db.value('SELECT count(*) FROM sqlite_schema')).toBe(0);
  });
});

test('a full database refuses the write, names the cause and keeps the rest', async () => {
  const r = createReplica();
  await r.add('Stored before');
  r.db.exec(`PRAGMA max_page_count = ${r.db.value('PRAGMA page_count')}`);
  await expect(r.add('word '.repeat(9_000))).rejects.toMatchObject({ code: 'storage_full' });
  r.db.exec('PRAGMA max_page_count = 100000');
  expect(await r.add('Stored after')).toBe(2);
  expect(await r.call('verify_integrity')).toMatchObject({ status: 'ok' });
});

describe('purge', () => {
  const bytesOf = (r) =>
    Buffer.from(sqlite.capi.sqlite3_js_db_export(r.handle)).toString('latin1').toLowerCase();

  test('erases every text, reason and reply, here and on a replica, and keeps the chain', async () => {
    const [r, other] = [createReplica(), createReplica()];
    await r.add('The vault code is in the drawer');
    r.models.rule('', '', 'update');
    await r.absorb('The vault code is Zqxjkvw', { tags: ['Zqxjkvw'], context: 'Zqxjkvw' });
    await r.absorb('The vault code is Zqxjkvw.');
    await r.call('update', { memory_id: 2, content: 'The vault code is Zqxjkvw now' });
    await r.absorb('The vault code is kept by the team');
    other.store.log.receive(logOf(r));
    expect(bytesOf(other)).toContain('qxjkvw');

    await r.call('purge', { memory_id: 2 }, PERSON);
    other.store.log.receive(logOf(r).slice(-1));
    for (const replica of [r, other]) {
      expect(bytesOf(replica)).not.toContain('qxjkvw');
      expect(await replica.listed({ follow: 'all' })).toEqual([1, 3]);
      expect(await replica.found('vault')).toEqual([3]);
    }
  });

  test('also erases an edit that arrives afterwards', async () => {
    const [r, offline] = [createReplica(), createReplica()];
    await r.add('Harmless');
    offline.store.log.receive(logOf(r));
    await offline.call('update', { memory_id: 1, content: 'Zqxjkvw' });
    await r.call('purge', { memory_id: 1 }, PERSON);
    r.store.log.receive(logOf(offline).slice(1));
    expect(bytesOf(r)).not.toContain('qxjkvw');
  });
});

test('a database error says what to do, in place of SQLite’s words', async () => {
  const r = createReplica();
  await r.add('Kept');
  r.db.exec(`UPDATE changes SET payload = '{"cut'`);
  expect(() => [...r.store.log.batchesAfter({})]).toThrow('database is damaged');
  r.db.exec('DROP TABLE memories');
  const failure = await r.listed().catch((error) => error);
  expect(failure).toMatchObject({ code: 'database_error' });
  expect(failure.message).toMatch(/^(?!.*SQLITE).*doctor --repair/);
});
