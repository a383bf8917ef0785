import { expect, test } from 'vitest';
import { importFiles } from '../../../../src/lib/protocol/transfer';
import { databaseOf, PYTHON_SCHEMA, walDatabaseOf } from '../../../support/python-database';
import { createReplica } from '../../../support/replica';
import {
  bring,
  callsOn,
  filesOf,
  memoriesOf,
  PNG,
  textsOf,
  transactionCount,
} from '../../../support/transfer';

const CHAINED = databaseOf(`${PYTHON_SCHEMA}
  INSERT INTO memories (id, content, metadata, tags, updated_at, importance) VALUES
    (1, 'Sessions live in Redis', '{"project":"shop"}', '["infra"]', '2025-07-01 09:00:00', 1.5),
    (2, 'Sessions live in Postgres, unlike #1 and #77', '{"project":"shop"}', NULL, NULL, 1),
    (4, 'Fix the login', '{"type":"issue","status":"wontfix"}', '["memora/issues"]', NULL, 1),
    (5, 'Add a cart', '{"type":"todo","status":"in_progress"}', '["shop/todos"]', NULL, 1),
    (9, 'The db password: hunter2222', NULL, NULL, NULL, 1),
    (10, 'Deleted long ago', NULL, NULL, NULL, 1);
  INSERT INTO memories_crossrefs VALUES
    (2, '[{"id":"1","score":1.0,"edge_type":"supersedes"},{"id":4,"score":0.6},{"id":99,"score":1}]'),
    (4, '[{"id":5,"score":1.0,"edge_type":"implemented_by"},{"id":9,"score":1.0}]');
  INSERT INTO tombstones VALUES ('hash', 10, 'obsolete', NULL);`);

test('a Python database keeps its numbers, dates, links, chains and projects', async () => {
  const r = createReplica();
  const summary = await bring(r, { 'memories.db': CHAINED });
  expect(summary).toMatchObject({
    added: 6,
    renumbered: 0,
    problems: [],
    secrets_redacted: ['Password in plaintext'],
  });
  expect(await memoriesOf(r)).toMatchObject([
    {
      id: 1,
      project: 'shop',
      tags: ['infra'],
      importance: 1.5,
      superseded: true,
      created_at: '2025-06-01 08:00:00',
      updated_at: '2025-07-01 09:00:00',
    },
    { id: 2, superseded: false, related: [{ id: 1, edge_type: 'supersedes' }] },
    {
      id: 4,
      project: 'global',
      metadata: { status: 'closed', closed_reason: 'not_planned' },
      related: [
        { id: 5, edge_type: 'implemented_by' },
        { id: 9, edge_type: 'related_to' },
      ],
    },
    {
      id: 5,
      project: 'shop',
      metadata: { status: 'open' },
      related: [{ id: 4, edge_type: 'implements' }],
    },
    { id: 9, content: 'The db password: [REDACTED]' },
    { id: 10, trashed_at: expect.any(String) },
  ]);
});

test('only taken numbers change, and mentions follow the imported memories', async () => {
  const r = createReplica();
  await r.add('Here before');
  expect((await bring(r, { 'memories.db': CHAINED })).renumbered).toBe(1);
  expect((await memoriesOf(r)).map(({ id }) => id)).toEqual([1, 2, 4, 5, 9, 10, 11]);
  expect((await r.call('get', { memory_id: 2 })).memory.mentions).toEqual([{ text: '#1', id: 11 }]);
});

test('a dry run and a second import write nothing, even after a purge or as JSON', async () => {
  const r = createReplica();
  expect(await bring(r, { 'memories.db': CHAINED }, { dryRun: true })).toMatchObject({ added: 6 });
  expect(transactionCount(r)).toBe(0);
  await bring(r, { 'memories.db': CHAINED });
  await r.call('purge', { memory_id: 9 }, { caller: 'person' });
  const before = transactionCount(r);
  expect(await bring(r, { 'copy.db': CHAINED })).toMatchObject({ added: 0, known: 6 });
  const memories = [{ id: 10, content: 'Deleted long ago', created_at: '2025-06-01 08:00:00' }];
  expect(await bring(r, { 'e.json': JSON.stringify({ count: 1, memories }) })).toMatchObject({
    known: 1,
  });
  expect(transactionCount(r)).toBe(before);
});

test('a later copy of the database adds the new version to the old chain', async () => {
  const r = createReplica();
  const first = `${PYTHON_SCHEMA} INSERT INTO memories (content) VALUES ('Port 80');`;
  await bring(r, { 'memories.db': databaseOf(first) });
  await bring(r, {
    'memories.db': databaseOf(`${first} INSERT INTO memories (content) VALUES ('Port 443');
    INSERT INTO memories_crossrefs VALUES (1, '[{"id":2,"score":1,"edge_type":"superseded_by"}]')`),
  });
  expect(await r.listed()).toEqual([2]);
});

test('in a loop of versions the highest id stands', async () => {
  const r = createReplica();
  const edge = (id) => `'[{"id":${id},"score":1,"edge_type":"supersedes"}]'`;
  await bring(r, {
    'memories.db': databaseOf(`${PYTHON_SCHEMA}
    INSERT INTO memories (content) VALUES ('one'), ('two'), ('three'), ('four'), ('five');
    INSERT INTO memories_crossrefs VALUES (1, ${edge(3)}), (2, ${edge(1)}), (3, ${edge(2)}), (4, ${edge(5)}), (5, ${edge(4)})`),
  });
  expect(await r.listed()).toEqual([3, 5]);
});

test('malformed rows are named, in a file with only the oldest columns', async () => {
  const r = createReplica();
  const summary = await bring(r, {
    'memories.db': databaseOf(`
    CREATE TABLE memories (id INTEGER PRIMARY KEY, content TEXT, metadata TEXT, tags TEXT, created_at TEXT);
    INSERT INTO memories VALUES (1, NULL, NULL, NULL, NULL), (2, 'bad metadata', '{"a":', NULL, NULL),
      (3, 'bad tags', NULL, '[oops', 'last week'), (4, 'unfinished', '{"import_attempt":"x"}', NULL, NULL)`),
  });
  expect(summary.problems).toMatchObject([
    { position: 'row 1', message: expect.stringMatching(/^content:/) },
    { position: 'row 2', message: 'metadata: is not a JSON object.' },
  ]);
  expect(summary.notes.map(({ position }) => position)).toEqual(['row 3', 'row 3', 'row 4']);
  expect(await memoriesOf(r)).toMatchObject([
    { id: 3, metadata: { tags_invalid: '[oops', created_at_invalid: 'last week' } },
  ]);
});

test('committed frames of the -wal count; old, open and torn ones do not', async () => {
  const { db, wal } = walDatabaseOf(`${PYTHON_SCHEMA}
    INSERT INTO memories (content) VALUES ('stale');
    PRAGMA wal_checkpoint(restart);
    UPDATE memories SET content = 'changed';
    INSERT INTO memories (content) VALUES ('recent');`);
  const textsWith = async (files) => {
    const r = createReplica();
    expect((await bring(r, files)).problems).toEqual([]);
    return textsOf(r);
  };
  expect(await textsWith({ 'm.db': db })).toEqual(['stale']);
  expect(await textsWith({ 'm.db': db, 'm.db-wal': new Uint8Array() })).toEqual(['stale']);
  expect(await textsWith({ 'm.db': db, 'm.db-wal': wal })).toEqual(['changed', 'recent']);
  const torn = Buffer.from(wal);
  torn[torn.indexOf('recent')] ^= 1;
  expect(await textsWith({ 'm.db': db, 'm.db-wal': torn })).toEqual(['changed']);

  const open = walDatabaseOf(`${PYTHON_SCHEMA} INSERT INTO memories (content) VALUES ('kept');
    PRAGMA cache_size = 1; BEGIN; INSERT INTO memories (content) VALUES (hex(zeroblob(200000)));`);
  expect(open.wal.length).toBeGreaterThan(300_000);
  expect(await textsWith({ 'm.db': open.db, 'm.db-wal': open.wal })).toEqual(['kept']);
});

test.each([
  [{ 'm.db': CHAINED.subarray(0, 9_000) }, /cannot be read \(.*malformed/],
  [{ 'm.db': CHAINED, 'm.db-wal': 'garbage' }, /damaged -wal/],
  [{ 'm.db-wal': 'x' }, /Import m.db/],
  [{ 'm.db': databaseOf('CREATE TABLE other (a)') }, /no table "memories"/],
  [{ 'm.db': 'text' }, /not an SQLite database/],
  [{ 'e.json': '{"memories":[{"content":"abc' }, /cut short/],
  [{ 'e.json': '{"name":"package"}' }, /no export/],
  [{ 'photo.png': new Uint8Array([137, 80, 0, 0]) }, /not text/],
  [{ 'table.csv': 'a,b' }, /no known format/],
])('an unreadable file names its cause (%#)', async (files, cause) => {
  const r = createReplica();
  expect((await bring(r, files)).problems).toMatchObject([
    { message: expect.stringMatching(cause) },
  ]);
  expect(transactionCount(r)).toBe(0);
});

test('documents are put together again from a JSON export, which has no edges', async () => {
  const r = createReplica();
  const part = (id, type, document_version) => ({
    id,
    content: `Text ${id}`,
    metadata: { type: `document_${type}`, document_key: 'plan', document_version, ordinal: 1 },
  });
  const memories = [
    part(1, 'root', 1),
    part(2, 'fragment', 1),
    part(3, 'root', 2),
    part(4, 'fragment', 2),
  ];
  await bring(r, { 'export.json': JSON.stringify({ count: 4, memories }) }, { project: 'demo' });
  expect(await r.call('get_document', { document_key: 'plan' })).toMatchObject({
    version: 2,
    fragments: [{ id: 4 }],
  });
  expect((await memoriesOf(r)).map(({ superseded }) => superseded)).toEqual([
    true,
    true,
    false,
    false,
  ]);
});

test('an image in a data URI becomes an attachment', async () => {
  const r = createReplica();
  const images = [
    { src: `data:image/png;base64,${PNG}`, caption: 'A dot' },
    { src: 'r2://a/b.png' },
  ];
  const summary = await bring(r, {
    'e.json': JSON.stringify([{ content: 'Logo', metadata: { images } }]),
  });
  expect(summary.notes).toMatchObject([
    { message: expect.stringContaining('images[1]: is in R2') },
  ]);
  const [{ src, caption }] = (await memoriesOf(r))[0].metadata.images;
  expect(caption).toBe('A dot');
  expect((await r.call('get_attachment', { src })).file.data).toBe(PNG);
});

test('the memory server’s graph becomes linked memories, and bad lines are named', async () => {
  const r = createReplica();
  const file = {
    'memory.json': [
      '{"type":"entity","name":"Ada","entityType":"person","observations":["Prefers tabs"]}',
      '{"type":"entity","name":"Bob","observations":["Half", 7]}',
      '{"type":"entity","name":',
      '',
      '{"type":"relation","from":"Ada","to":"Acme","relationType":"works_at"}',
      '{"type":"entity","name":"Acme","entityType":"company","observations":[]}',
    ].join('\r\n'),
  };
  expect((await bring(r, file)).problems).toMatchObject([
    { position: 'line 2', message: 'observations.1: must be a text.' },
    { position: 'line 3' },
  ]);
  expect(await textsOf(r)).toEqual([
    'Ada (person)',
    'Ada: Prefers tabs',
    'Ada works at Acme',
    'Acme (company)',
  ]);
  expect((await memoriesOf(r))[0].related.map(({ edge_type }) => edge_type)).toEqual([
    'extended_by',
    'referenced_by',
    'related_to',
  ]);
  expect(await bring(r, file)).toMatchObject({ added: 0, known: 4 });
});

test.each([
  [[{ type: 'entity', name: 'Ada', entityType: 'person' }]],
  [{ entities: [{ name: 'Ada', entityType: 'person' }], relations: [] }],
])('the graph may be saved as one JSON value (%#)', async (graph) => {
  const r = createReplica();
  await bring(r, { 'memory.json': JSON.stringify(graph, null, 2) });
  expect(await textsOf(r)).toEqual(['Ada (person)']);
});

test('a file of several parts survives a change of engine, and a lost answer', async () => {
  const [first, second] = [createReplica(), createReplica()];
  const memories = Array.from({ length: 60 }, (_, index) => ({
    id: index + 1,
    content: `Note ${index}`,
    padding: 'x'.repeat(50_000),
  }));
  let calls = 0;
  let repeated = false;
  const call = async (tool, args) => {
    if (++calls === 1) return callsOn(first)(tool, args);
    const answer = await callsOn(second)(tool, args);
    if (tool !== 'memory_import_files' || repeated) return answer;
    repeated = true;
    return callsOn(second)(tool, args);
  };
  const summary = await importFiles(call, filesOf({ 'export.json': JSON.stringify(memories) }));
  expect(summary.added + summary.known).toBe(60);
  expect((await memoriesOf(second)).map(({ id }) => id)).toEqual(memories.map(({ id }) => id));
});

test('a search is answered while a long import runs', async () => {
  const r = createReplica();
  const memories = Array.from({ length: 600 }, (_, index) => ({ content: `Note ${index}` }));
  const seen: number[] = [];
  const timer = setInterval(async () => seen.push((await r.listed()).length), 50);
  await bring(r, { 'export.json': JSON.stringify(memories) });
  clearInterval(timer);
  expect(seen.some((count) => count > 0 && count < 600)).toBe(true);
});
