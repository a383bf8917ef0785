import { expect, test } from 'vitest';
import { createReplica } from '../../support/replica';

test('items get their type, defaults and tags', async () => {
  const r = createReplica();
  expect((await r.call('create_todo', { content: 'Write the docs' })).memory).toMatchObject({
    tags: ['todos'],
    metadata: { type: 'todo', status: 'open', priority: 'medium' },
  });
  const issue = await r.call('create_issue', { content: 'Crash', component: 'api', project: 'x' });
  expect(issue.memory).toMatchObject({
    project: 'x',
    tags: ['issues', 'x/issues'],
    metadata: { type: 'issue', status: 'open', severity: 'minor', component: 'api' },
  });
  const section = await r.call('create_section', {
    content: 'Auth',
    section: 'a',
    subsection: 'b',
  });
  expect(section.memory.metadata).toMatchObject({
    type: 'section',
    hierarchy: { path: ['a', 'b'] },
  });

  expect(await r.listed({ tags_any: ['memora/todos'] })).toEqual([1]);
  expect(await r.listed({ tags_all: ['memora/todos', 'todos'] })).toEqual([1]);
  expect(await r.listed({ tags_none: ['memora/todos'] })).toEqual([3]);
});

test.each([
  ['todo', { status: 'done' }, 'invalid_status'],
  ['todo', { status: 'closed' }, 'missing_closed_reason'],
  ['todo', { status: 'closed', closed_reason: 'bored' }, 'invalid_closed_reason'],
  ['todo', { closed_reason: 'complete' }, 'invalid_closed_reason'],
  ['todo', { priority: 'urgent' }, 'invalid_priority'],
  ['issue', { severity: 'high' }, 'invalid_severity'],
])('a %s with %j is refused, when created and when updated', async (type, given, code) => {
  const r = createReplica();
  await expect(r.call(`create_${type}`, { content: 'Work', ...given })).rejects.toMatchObject({
    code,
  });
  await r.call(`create_${type}`, { content: 'Work' });
  await expect(r.call('update', { memory_id: 1, metadata: given })).rejects.toMatchObject({ code });
});

test('an item is closed and reopened by an update, and other memories may have any status', async () => {
  const r = createReplica();
  await r.call('create_todo', { content: 'Write the docs' });
  const set = async (memory_id, metadata) =>
    (await r.call('update', { memory_id, metadata })).memory.metadata;
  const closed = { status: 'closed', closed_reason: 'complete' };
  expect(await set(1, closed)).toMatchObject(closed);
  expect(await set(1, { status: 'open' })).toEqual({
    type: 'todo',
    status: 'open',
    priority: 'medium',
  });
  expect(await set(await r.add('A note'), { status: 'draft' })).toEqual({ status: 'draft' });
});

test('no path lets a plain fact hide an item', async () => {
  const r = createReplica();
  await r.call('create_todo', { content: 'Move sessions to Postgres' });
  r.models.rule('Move', 'Moved', 'update');
  expect((await r.absorb('Moved sessions to Postgres')).action).toBe('linked');
  for (const [tool, args] of [
    ['absorb', { facts: ['It is done'], supersedes: [1] }],
    ['link', { from_id: 2, to_id: 1, edge_type: 'supersedes' }],
    ['review', { memory_id: 2, match_id: 1, verdict: 'update' }],
    ['review', { memory_id: 1, match_id: 2, verdict: 'outdated' }],
    ['review', { memory_id: 1, match_id: 2, verdict: 'duplicate' }],
    ['merge', { source_id: 1, target_id: 2 }],
  ] as const) {
    await expect(r.call(tool, args)).rejects.toThrow('To close it, call memory_update');
  }
  expect(await r.listed()).toEqual([1, 2]);
});
