import { expect, test } from 'vitest';
import { exportPieces } from '../../../../src/lib/protocol/transfer';
import { createReplica } from '../../../support/replica';
import {
  archiveOf,
  bring,
  callsOn,
  exported,
  memoriesOf,
  PNG,
  textsOf,
  transactionCount,
} from '../../../support/transfer';

/** A store in which every kind of change has happened, on several days. */
async function livedIn() {
  const r = createReplica();
  const later = () => (r.clock.now += 86_400_000);
  r.models.rule('Redis', 'Postgres', 'update');
  r.models.rule('Postgres', 'in the database', 'duplicate');
  r.models.rule('with tabs', 'with spaces', 'contradiction');
  for (const fact of [
    'Sessions are in Redis',
    'Sessions are in Postgres',
    'Sessions are in the database',
    'Indent with tabs',
    'Indent with spaces',
  ]) {
    await r.absorb(fact);
    later();
  }
  const note = await r.add('See #2', { tags: ['a'], metadata: { k: 1 }, project: 'other' });
  later();
  await r.call('update', {
    memory_id: note,
    content: 'See #2 and #3',
    tags: ['b'],
    metadata: { k: null, n: [1] },
  });
  await r.call('link', { from_id: note, to_id: 2 });
  r.store.log.write({ request: 'image', tool: 'test' }, (tx) => {
    const { uid, metadata } = r.store.present.byNumber(note)!;
    const src = tx.attach(uid, { type: 'image/png', data: PNG });
    tx.setMetadata(uid, { ...metadata, images: [{ src, caption: 'A dot' }] });
  });
  await r.call('purge', { memory_id: await r.add('Never to be seen') }, { caller: 'person' });
  await r.call('delete', { memory_id: await r.add('In the bin'), reason: 'wrong' });
  for (const content of ['# Plan\r\n\r\nOld.', '# Plan\r\n\r\nNew.\n'])
    await r.call('store_document', { document_key: '../plan', content });
  r.models.available = false;
  await r.absorb('Taken without a judge');
  return r;
}

test('export, import and export again give the same bytes, and the same past', async () => {
  const source = await livedIn();
  const archive = await archiveOf(source);
  expect(archive).toContain(PNG);
  expect(archive).not.toContain('Never to be seen');

  const copy = createReplica({ start: '2027-01-01T00:00:00Z' });
  expect(await bring(copy, { 'backup.json': archive })).toMatchObject({
    added: 11,
    renumbered: 0,
    problems: [],
  });
  expect(await archiveOf(copy)).toBe(archive);
  expect(await copy.listed({ as_of: '2026-03-01' })).toEqual([1]);
  expect(await copy.call('review')).toEqual(await source.call('review'));
  await copy.memora.catchUp();
  expect((await copy.call('stats')).pending).toBe(0);
  expect(copy.db.value('SELECT count(*) FROM memories WHERE unjudged IS NOT NULL')).toBe(0);
});

test('a dry run, a second import and an import into the source write nothing', async () => {
  const source = await livedIn();
  const file = { 'backup.json': await archiveOf(source) };
  const copy = createReplica();
  expect(await bring(copy, file, { dryRun: true })).toMatchObject({ added: 11 });
  expect(transactionCount(copy)).toBe(0);
  await bring(copy, file);
  for (const r of [copy, source]) {
    const before = transactionCount(r);
    expect(await bring(r, file)).toMatchObject({ added: 0, known: 11 });
    expect(transactionCount(r)).toBe(before);
  }
});

test('a later export brings only what happened since, beside the store’s own memories', async () => {
  const [source, copy] = [createReplica(), createReplica()];
  await source.add('First');
  await source.add('Second, after #1');
  await copy.add('My own');
  await bring(copy, { 'a.json': await archiveOf(source) });
  await source.call('update', { memory_id: 1, content: 'First, edited' });
  expect(await bring(copy, { 'b.json': await archiveOf(source) })).toMatchObject({
    added: 0,
    transactions: 1,
  });
  expect(await textsOf(copy)).toEqual(['My own', 'Second, after #1', 'First, edited']);
  expect((await copy.call('get', { memory_id: 2 })).memory.mentions).toEqual([
    { text: '#1', id: 3 },
  ]);
});

// Never edit this one: it stands for the backups that people have.
const VERSION_1 = `{"format":"memora-export","version":1,"log":[
{"v":1,"request":"a","hlc":1772366400000000,"at":1772366400000,"tool":"memory_create","changes":[{"uids":["u1"],"payload":{"kind":"create","project":"demo","content":"Token ghp_abcdefghijklmnopqrstuvwxyz","tags":[],"metadata":{},"mentions":{},"number":42}}]},
{"v":1,"request":"b","hlc":1772366400000001,"at":1772366400000,"tool":"memory_update","changes":[{"uids":["u1"],"payload":{"kind":"meta","key":"password","value":"hunter2222","replaces":0}},{"uids":["u1"],"payload":{"kind":"yet-unknown"}}]}
],"memories":[],"count":1}`;

test('version 1 opens, redacted, and keeps a kind of change that it does not know', async () => {
  const r = createReplica();
  await bring(r, { 'backup.json': VERSION_1 });
  expect(await memoriesOf(r)).toMatchObject([
    { id: 42, content: 'Token [REDACTED]', metadata: { password: '[REDACTED]' } },
  ]);
  expect(await archiveOf(r)).toContain('yet-unknown');
});

test.each([
  ['"version":1', '"version":2', { message: expect.stringContaining('Update Memora') }],
  ['"key":"password"', '"key":5', { position: 'log[1].changes[0]' }],
  ['"request":"b",', '', { position: 'log[1]', message: 'request: is missing.' }],
  ['"request":"b",', '"request":"b" ', { position: 'line 3' }],
])('an export with a fault is refused whole (%#)', async (good, bad, problem) => {
  const r = createReplica();
  expect((await bring(r, { 'b.json': VERSION_1.replace(good, bad) })).problems).toMatchObject([
    problem,
  ]);
  expect(transactionCount(r)).toBe(0);
});

test('an export of many parts takes new writes along, and notices older history', async () => {
  const r = createReplica();
  for (let index = 0; index < 260; index += 1)
    await r.call('create_batch', { entries: [{ content: `Note ${index}` }] });
  const exportWith = async (meanwhile: () => Promise<unknown>) => {
    let text = '';
    for await (const piece of exportPieces(callsOn(r), 'json')) {
      if (!text) await meanwhile();
      text += piece.text;
    }
    return JSON.parse(text);
  };
  const { log, memories, count } = await exportWith(() => r.add('A late one'));
  expect([log.length, memories.length, count]).toEqual([261, 261, 261]);
  await expect(exportWith(() => bring(r, { 'b.json': VERSION_1 }))).rejects.toThrow(/Export again/);
});

test('Markdown has a folder for each project, with documents and images, and no trash', async () => {
  const files = await exported(await livedIn(), 'markdown');
  expect(Object.keys(files).sort()).toEqual([
    expect.stringMatching(/^demo\/documents\/-?plan-\d+\.md$/),
    'demo/memories.md',
    'demo/superseded.md',
    'other/attachments/5-1.png',
    'other/memories.md',
  ]);
  expect(files['other/memories.md']).toBe(
    '## #5, 2026-03-06 12:00:00\n\nSee #2 and #3\n\n![A dot](attachments/5-1.png)\n\n- tags: b\n- references #2\n- n: [1]\n\n',
  );
  expect(JSON.stringify(files)).not.toContain('In the bin');
});

test('memory_export and memory_import carry chains to another project, and merge skips', async () => {
  const r = createReplica();
  await r.absorb('Port 80', { tags: ['net'] });
  await r.absorb('Port 443', { supersedes: [1] });
  const { memories: data } = await r.call('export');
  expect(data[0]).toMatchObject({
    id: 1,
    tags: ['net'],
    system_tags: [],
    created_at: '2026-03-01 12:00:00',
  });
  expect(await r.call('import', { data }, { project: 'next' })).toMatchObject({
    imported: 2,
    ids: [3, 4],
  });
  expect(await r.listed({ project: 'next' })).toEqual([4]);
  const more = [...data, { content: 'New' }, { content: 'New' }, { tags: [] }, 7];
  expect(await r.call('import', { data: more, strategy: 'merge' })).toMatchObject({
    imported: 1,
    skipped: 3,
    errors: [{ index: 4, error: 'content: is missing.' }, { index: 5 }],
    total_errors: 2,
  });
  expect((await r.call('import', { data: [{ content: 'New' }] })).imported).toBe(1);
});

test('replace trashes only the project’s memories, and nothing if a record is invalid', async () => {
  const r = createReplica();
  await r.add('Old');
  await r.add('For all', { project: 'global' });
  const data = [{ content: 'Fresh' }];
  expect(await r.call('import', { data: [...data, {}], strategy: 'replace' })).toMatchObject({
    imported: 0,
    replaced: false,
  });
  expect(await r.listed()).toEqual([1, 2]);
  expect(await r.call('import', { data, strategy: 'replace' })).toMatchObject({
    replaced: true,
    trashed: 1,
  });
  expect(await r.listed()).toEqual([2, 3]);
  await r.call('restore', { memory_id: 1 });
  expect(await r.listed()).toEqual([1, 2, 3]);
});

test('a memory_import that is cut short and sent again applies once', async () => {
  const r = createReplica();
  await r.add('Old');
  const data = Array.from({ length: 60 }, (_, index) => ({ content: `Note ${index}` }));
  const request = {
    id: 'same',
    tool: 'memory_import',
    args: { data, strategy: 'replace' },
    project: 'demo',
    caller: 'agent',
  } as const;
  const signal = { aborted: false };
  await r.memora.call(request, { signal, onProgress: () => (signal.aborted = true) });
  expect(await r.listed()).toHaveLength(26);
  expect(await r.memora.call(request)).toMatchObject({ result: { imported: 60, trashed: 1 } });
  expect(await r.listed()).toHaveLength(60);
});
