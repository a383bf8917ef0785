import { describe, expect, test } from 'vitest';
import { createReplica, sqlite } from '../../support/replica';

const V1 =
  '# Sessions\n\nThey live in Redis.\n\n## Steps\n\n1. Provision walrus\n2. Switch reads\n';
const V2 = V1.replace('Redis', 'Postgres');
const SCRIPT = { caller: 'script' };
const PERSON = { caller: 'person' };

const long = (word: string, sections = 150) =>
  Array.from(
    { length: sections },
    (_, index) => `## Part ${index}\n\n${`${word} ${index}. `.repeat(30)}\n`,
  ).join('\n');

function setUp() {
  const replica = createReplica();
  return {
    ...replica,
    put: (content: string, args = {}, request = {}) =>
      replica.call('store_document', { content, document_key: 'design/auth', ...args }, request),
    read: (args = {}, request = {}) =>
      replica.call('get_document', { document_key: 'design/auth', ...args }, request),
  };
}

const idsOf = (stored: any): number[] =>
  [stored.root_id, ...Object.values<number[]>(stored.node_map).flat()].sort((a, b) => a - b);

describe('storing', () => {
  test('the original comes back byte for byte, but for the secrets that the result lists', async () => {
    const { put, read } = setUp();
    const text = (secret: string) => `\ufeff# Title  \r\n\r\n\r\n\r\nKey ${secret}\t\r\n 😀 `;
    const stored = await put(text(`ghp_${'a1'.repeat(18)}`));
    expect(stored.warnings).toEqual({ secrets_redacted: ['GitHub PAT'] });
    expect((await read()).root.content).toBe(text('[REDACTED]'));
  });

  test('a fragment is found alone, and says where it is from', async () => {
    const { put, call, memora, db } = setUp();
    const stored = await put(V1, { tags: ['design'], metadata: { owner: 'web' } });
    expect(stored).toMatchObject({
      version: 1,
      root_id: 1,
      node_map: { section_chunk: [2], plan_item: [3, 4] },
    });
    const { results } = await call('hybrid_search', { query: 'provision walrus' });
    expect(results[0].memory).toMatchObject({
      content_preview: 'Plan item 1: Provision walrus\n\nSource: design/auth > Sessions > Steps',
      tags: ['design'],
      metadata: {
        type: 'document_fragment',
        document_key: 'design/auth',
        document_version: 1,
        ordinal: 2,
        node_kind: 'plan_item',
        section_heading: 'Steps',
        hierarchy: { path: ['design', 'auth'] },
        owner: 'web',
      },
    });

    // However long the root is, it has one vector and none of the fragments' words.
    const { root_id } = await put(long('otter'), { document_key: 'long' });
    await memora.catchUp();
    const textId = db.value<number>('SELECT text_id FROM memories WHERE number = ?', root_id)!;
    expect(memora.store.embeddings.stored(textId)!.vectors).toHaveLength(1);
    expect(db.column(`SELECT rowid FROM words WHERE words MATCH 'otter'`)).not.toContain(textId);
  });

  test('a new version takes the old fragments out of normal reads, and the past keeps them', async () => {
    const { put, read, listed, clock, call } = setUp();
    const first = await put(V1);
    clock.now += 86_400_000;
    const second = await put(V2, { version: 1 });
    expect(second).toMatchObject({ version: 2, warning: expect.stringContaining('version 2') });
    expect(await listed()).toEqual(idsOf(second));
    expect(await listed({ as_of: '2026-03-01T13:00:00Z' })).toEqual(idsOf(first));
    expect((await read({ version: 1 })).root.content).toBe(V1);
    expect((await call('get', { memory_id: 2 })).memory.superseded_by).toEqual([second.root_id]);
    expect(await put(V2, { skip_unchanged: true })).toEqual({
      ...second,
      warning: undefined,
      unchanged: true,
    });
    await expect(read({ version: 7 })).rejects.toThrow('Its versions: 1, 2.');
  });

  test('keys belong to a project, and two writers get two versions', async () => {
    const { put, read, listed } = setUp();
    const both = await Promise.all([put(long('one', 50)), put(long('two', 50))]);
    expect(both.map(({ version }) => version).sort()).toEqual([1, 2]);
    expect(await listed()).toHaveLength(51);
    expect((await put(V1, { project: 'other' })).version).toBe(1);
    await expect(read({ project: '*' })).rejects.toThrow('each have this document');
  });

  test('other calls run during a long store, and see the old version until the new one is whole', async () => {
    const { put, listed, db } = setUp();
    const first = await put(V1);
    let done = false;
    const storing = put(long('otter')).finally(() => (done = true));
    let midway = 0;
    while (!done) {
      const rows = db.value<number>('SELECT count(*) FROM memories')!;
      if (rows > 4 && rows < 155) midway += 1;
      expect([4, 151]).toContain((await listed()).length);
      if (rows < 155) expect(await listed({ follow: 'all' })).toEqual(idsOf(first));
      await new Promise((resolve) => setTimeout(resolve));
    }
    expect(midway).toBeGreaterThan(1);
    expect(await listed()).toEqual(idsOf(await storing));
  });

  test('a search waits for a short document to be embedded, and never for a long one', async () => {
    const { put, call, store } = setUp();
    await put(V1);
    expect((await call('hybrid_search', { query: 'walrus' })).warning).toBeUndefined();
    await put(long('otter', 70));
    await store.embeddings.step();
    expect((await call('hybrid_search', { query: 'otter' })).warning).toContain(
      '7 memories are still',
    );
  });

  test('an interrupted store shows nothing, and its retry on another replica finishes it once', async () => {
    const { memora, store, listed, put, call, db } = setUp();
    const signal = { aborted: false };
    const args = { content: long('otter'), document_key: 'design/auth' };
    const request = {
      id: 'once',
      tool: 'memory_store_document',
      args,
      project: 'demo',
      caller: 'agent',
    } as const;
    const outcome = await memora.call(request, {
      signal,
      onProgress: (done) => (signal.aborted = done > 50),
    });
    expect(outcome).toMatchObject({ failure: { error: 'cancelled' } });
    expect([await listed({ follow: 'all' }), await listed({ trashed: true })]).toEqual([[], []]);

    const other = setUp();
    other.store.log.receive([...store.log.batchesAfter({})]);
    const stored = await other.put(args.content, {}, { id: 'once' });
    expect(await other.listed()).toEqual(idsOf(stored));
    expect(other.db.value('SELECT count(*) FROM memories')).toBe(151);

    // Where it was never finished, purging the document erases what the attempt had left.
    await call('purge', { memory_id: (await put(args.content)).root_id }, PERSON);
    expect(db.value('SELECT count(*) FROM texts')).toBe(0);
  });

  test('what a cancelled store has left is erased, and nothing else', async () => {
    const { memora, store, put, read, db } = setUp();
    const kept = await put(long('walrus'));
    const signal = { aborted: false };
    const args = { content: long('otter'), document_key: 'design/auth' };
    const onProgress = (done) => {
      signal.aborted = done > 50;
      memora.clearUp();
    };
    const request = { id: 'once', tool: 'memory_store_document', args, project: 'demo' };
    await memora.call({ ...request, caller: 'agent' }, { signal, onProgress });
    const log = () => JSON.stringify([...store.log.batchesAfter({})]);

    // On another device the root may be on its way.
    const other = setUp();
    other.store.log.receive(JSON.parse(log()));
    other.memora.clearUp();
    expect(other.db.value('SELECT count(*) FROM memories')).toBe(151 + 80);

    memora.clearUp();
    expect(log()).not.toContain('otter');
    expect(db.value('SELECT count(*) FROM memories')).toBe(151);
    expect((await read({}, SCRIPT)).fragments).toHaveLength(kept.fragment_count);
  });

  test('an agent pages through the whole text and every fragment', async () => {
    const { put, read } = setUp();
    const content = long('otter');
    await put(content);
    const first = await read();
    let text = first.root.content;
    for (let at = first.content_offset; at;) {
      const next = await read({ content_offset: at });
      text += next.root.content;
      at = next.content_offset;
    }
    const fragments = first.fragments;
    for (let offset = first.next_offset; offset;) {
      const next = await read({ offset });
      expect(JSON.stringify(next).length).toBeLessThan(25_000);
      fragments.push(...next.fragments);
      offset = next.next_offset;
    }
    expect(first.root.content.length).toBeLessThan(content.length);
    expect(text).toBe(content);
    expect(fragments).toEqual((await read({}, SCRIPT)).fragments);
    expect(fragments).toHaveLength(150);
  });

  test.each([
    [' \n', 'content: is empty'],
    ['a\0b', 'UTF-16'],
    ['x'.repeat(2_000_001), 'at most 2000000 characters'],
  ])('bad content is refused (%#)', async (content, message) => {
    await expect(setUp().put(content)).rejects.toThrow(message);
  });
});

describe('guards and removal', () => {
  test('no part can be changed by itself', async () => {
    const { put, call, add, absorb, listed } = setUp();
    await put(V1);
    const note = await add('Sessions live in Redis');
    for (const id of [1, 2]) {
      for (const [tool, args] of [
        ['update', { memory_id: id, content: 'other' }],
        ['delete', { memory_id: id }],
        ['link', { from_id: note, to_id: id, edge_type: 'supersedes' }],
        ['unlink', { from_id: id, to_id: 3 - id }],
        ['review', { memory_id: id, match_id: note, verdict: 'duplicate' }],
        ['absorb', { facts: ['Sessions moved'], supersedes: [id] }],
      ] as const) {
        await expect(call(tool, args)).rejects.toMatchObject({
          code: 'protected_fragment',
          message: expect.stringContaining('memory_store_document'),
        });
      }
    }
    await call('link', { from_id: note, to_id: 2 });
    expect((await absorb('Plan item 1: Provision walrus')).action).toBe('created');
    await call('delete', { memory_id: 3, force: true });
    expect(await listed()).toEqual([1, 2, 4, 5, 6]);
    await call('restore', { memory_id: 3 });
    expect(await listed()).toContain(3);
  });

  test('deleting a version brings the one before back, and restoring its root undoes that', async () => {
    const { put, call, listed, read } = setUp();
    const [first, second] = [await put(V1), await put(V2)];
    expect(await call('delete_document', { document_key: 'design/auth', version: 2 })).toEqual({
      deleted_roots: 1,
      deleted_fragments: 3,
      deleted_ids: idsOf(second),
      total_deleted: 4,
    });
    expect(await listed()).toEqual(idsOf(first));
    expect(await listed({ trashed: true })).toEqual([second.root_id]);
    await expect(call('restore', { memory_id: 6 })).rejects.toThrow('Restore its root, #5.');
    await call('restore', { memory_id: 5 });
    expect(await listed()).toEqual(idsOf(second));
    await call('delete_document', { document_key: 'design/auth' });
    expect(await listed({ follow: 'all' })).toEqual([]);
    await expect(read()).rejects.toThrow('It is in the trash');
  });

  test('a purge names the versions that it would leave, and can take them all', async () => {
    const { put, call, add, listed, handle } = setUp();
    const first = await put(V1);
    const second = await put(V2);
    await call('delete_document', { document_key: 'design/auth', version: 1 });
    const { document } = await call(
      '',
      { memory_id: second.root_id },
      { ...PERSON, tool: 'app_purge_preview' },
    );
    expect(document).toEqual({
      key: 'design/auth',
      erased: [2],
      kept: [{ id: first.root_id, version: 1 }],
    });

    const note = await add('An ordinary note');
    await expect(call('purge', { memory_id: note, all_versions: true }, PERSON)).rejects.toThrow(
      'no part of a document',
    );
    await call('purge', { memory_id: second.root_id, all_versions: true }, PERSON);
    expect(await listed({ follow: 'all' })).toEqual([note]);
    expect(Buffer.from(sqlite.capi.sqlite3_js_db_export(handle)).includes('walrus')).toBe(false);
  });

  test('purging a fragment erases every version that holds its text, on every replica', async () => {
    const { put, call, listed, store, handle } = setUp();
    const clean = V2.replace('walrus', 'it');
    await put(V1.replace('walrus', 'nothing'));
    const { node_map } = await put(V1);
    await put(V2);
    const last = await put(clean);
    const other = setUp();
    other.store.log.receive([...store.log.batchesAfter({})]);

    const purged = await call('purge', { memory_id: node_map.plan_item[0] }, PERSON);
    expect(purged).toMatchObject({ document_versions: [2, 3], current: [{ id: last.root_id }] });
    other.store.log.receive([...store.log.batchesAfter({})]);
    for (const replica of [{ listed, handle }, other]) {
      expect(await replica.listed()).toEqual(idsOf(last));
      expect(await replica.listed({ follow: 'all' })).toHaveLength(8);
      expect(Buffer.from(sqlite.capi.sqlite3_js_db_export(replica.handle)).includes('walrus')).toBe(
        false,
      );
    }
  });
});
