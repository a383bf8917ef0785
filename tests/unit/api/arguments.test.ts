import { expect, test } from 'vitest';
import { OPERATIONS } from '../../../src/lib/api';
import { inputSchemaOf } from '../../../src/lib/api/arguments';
import { createReplica } from '../../support/replica';

test('arrays, objects, numbers and booleans may come as JSON strings', async () => {
  const r = createReplica();
  const entries = JSON.stringify([
    { content: 'one', tags: '["a"]', metadata: '{"k":1}' },
    { content: 'two' },
  ]);
  await r.call('create_batch', { entries });
  const page = await r.call('list', {
    limit: '1',
    sort_by_importance: 'false',
    tags_any: '["a"]',
    metadata_filters: '{"k":1}',
    date_to: null,
  });
  expect(page.memories).toMatchObject([{ id: 1, tags: ['a'], metadata: { k: 1 } }]);
});

test.each(['#1', '1', ' #1 ', 1])('an id may be written %j', async (memory_id) => {
  const r = createReplica();
  await r.add('Something');
  expect((await r.call('get', { memory_id })).memory.id).toBe(1);
});

test.each([
  'We deploy on Fridays',
  '[WIP] the importer',
  '12345',
  '{"port": 8080}',
  'null',
  '"quoted"',
])('one fact may come as the bare string %s', async (fact) => {
  const r = createReplica();
  await r.call('absorb', { facts: fact });
  expect((await r.call('get', { memory_id: 1 })).memory.content).toBe(fact);
});

test.each([
  ['create', {}, 'invalid_input', 'content: is required'],
  ['create', { content: '  ' }, 'invalid_input', 'content: must have at least'],
  ['create', { content: 'x'.repeat(50_001) }, 'invalid_input', 'content: must have at most 50000'],
  ['create', { content: 'a\0b' }, 'invalid_input', 'content: holds a NUL'],
  [
    'create',
    { content: 'abc', tag: ['a'] },
    'invalid_input',
    'tag: is not an argument here. The valid ones: content,',
  ],
  ['create', { content: 'abc', tags: [{}] }, 'invalid_input', 'tags[0]: must be a string'],
  [
    'create',
    { content: 'abc', metadata: '{broken' },
    'invalid_input',
    'metadata: must be an object',
  ],
  [
    'create',
    { content: 'abc', metadata: JSON.parse(`${'{"a":'.repeat(30)}1${'}'.repeat(30)}`) },
    'invalid_input',
    'metadata: is nested',
  ],
  [
    'create',
    { content: 'abc', project: '*' },
    'invalid_input',
    'project: a write needs one project',
  ],
  ['create', { content: 'abc', project: 'a b' }, 'invalid_input', 'project: must be 1 to 64'],
  ['create', 'abc', 'invalid_input', 'arguments: must be an object'],
  ['absorb', { facts: [] }, 'invalid_input', 'facts: must have at least 1'],
  [
    'absorb',
    { facts: Array(101).fill('abc') },
    'invalid_input',
    'facts: must have at most 100 items, but has 101',
  ],
  ['absorb', { facts: ['good fact', ''] }, 'invalid_input', 'facts[1]'],
  ['absorb', { facts: '["cut short", "by the cli' }, 'invalid_input', 'facts: must be an array'],
  [
    'absorb',
    { facts: ['abc'], supersedes: [9] },
    'invalid_input',
    'supersedes: there is no memory #9',
  ],
  [
    'create_batch',
    { entries: Array(1001).fill({ content: 'abc' }) },
    'invalid_batch',
    'entries: must have at most 1000',
  ],
  ['get', { memory_id: 'abc' }, 'invalid_input', 'memory_id: must be a number'],
  ['get', { memory_id: 1.5 }, 'invalid_input', 'memory_id: must be a whole number'],
  ['get', { memory_id: 9 }, 'not_found', 'memory_id: there is no memory #9'],
  ['list', { follow: 'newest' }, 'invalid_follow', 'follow: must be one of active, latest'],
  ['list', { fields: ['nope'] }, 'invalid_fields', 'fields[0]'],
  ['list', { date_from: '2026-02-30' }, 'invalid_input', 'date_from: "2026-02-30" is not a date'],
  ['list', { as_of: '01/02/2026' }, 'invalid_input', 'as_of:'],
  ['link', { from_id: 8, to_id: 9 }, 'invalid_input', 'from_id: there is no memory #8'],
  ['purge', { memory_id: 1 }, 'unknown_tool', 'memora purge'],
  ['nonsense', {}, 'unknown_tool', 'The tools: memory_absorb'],
])('bad call %# to %s is named and changes nothing', async (tool, args, code, message) => {
  const r = createReplica();
  await expect(r.call(tool, args)).rejects.toMatchObject({
    code,
    message: expect.stringContaining(message),
  });
  expect(r.db.value('SELECT count(*) FROM batches')).toBe(0);
});

test('every tool’s input schema is a plain object without unions', () => {
  for (const operation of OPERATIONS.filter(({ audience }) => audience !== 'people')) {
    const schema = inputSchemaOf(operation);
    expect(schema.type).toBe('object');
    expect(JSON.stringify(schema)).not.toMatch(/"(any|one|all)Of"/);
    expect(operation.description.length).toBeLessThan(2_000);
  }
});
