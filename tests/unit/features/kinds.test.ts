import { describe, expect, test } from 'vitest';
import { APP } from '../../../src/lib/shared/calls';
import { createReplica } from '../../support/replica';
import { archiveOf, bring } from '../../support/transfer';

const person = (r, tool: string, args = {}) => r.call('', args, { tool, ...APP });
const get = async (r, memory_id: number) =>
  (await r.call('get', { memory_id, follow: 'all' })).memory;
const ofKind = async (r, kind: string, more = {}) =>
  (await r.call('list', { kind, ...more })).memories.map(({ id }) => id).sort();

describe('a kind that is given', () => {
  test('outranks the wording, shows on records and filters lists and searches', async () => {
    const r = createReplica();
    await r.add('We tried Redis for carts but it lost them.', { kind: 'fact' });
    await r.absorb('Carts in DynamoDB', { kind: 'decision' });
    await r.add('Never log the contents of carts.');
    expect([await get(r, 1), await get(r, 2), await get(r, 3)].map(({ kind }) => kind)).toEqual([
      'fact',
      'decision',
      'rule',
    ]);
    expect(await ofKind(r, 'rule')).toEqual([3]);
    for (const tool of ['hybrid_search', 'semantic_search']) {
      const { results } = await r.call(tool, { query: 'carts', kind: 'decision' });
      expect(results.map(({ memory }) => [memory.id, memory.kind])).toEqual([[2, 'decision']]);
    }
  });

  test('can be changed and taken away, and the past keeps its own', async () => {
    const r = createReplica();
    await r.add('Never log tokens.', { metadata: { team: 'web' } });
    const as_of = new Date((r.clock.now += 5_000)).toISOString();
    r.clock.now += 5_000;
    await r.call('update', { memory_id: 1, kind: 'decision' });
    expect(await get(r, 1)).toMatchObject({ kind: 'decision', metadata: { team: 'web' } });
    expect(await ofKind(r, 'rule', { as_of })).toEqual([1]);
    await r.call('update', { memory_id: 1, metadata: { kind: null } });
    expect(await ofKind(r, 'rule')).toEqual([1]);
  });

  test('goes to the match of a repeat, until that is undone', async () => {
    const r = createReplica();
    await r.absorb('Logs are in English');
    const { decision_id } = await r.absorb('Logs are in English', { kind: 'rule' });
    expect(await ofKind(r, 'rule')).toEqual([1]);
    await r.call('review', { undo: decision_id });
    expect(await ofKind(r, 'rule')).toEqual([2]);
  });

  test.each([
    ['create', { content: 'A note', kind: 'opinion' }, /kind: .*rejection/],
    ['create', { content: 'A note', kind: 'rule', metadata: { type: 'todo' } }, /is a todo/],
    ['create', { content: 'A note', kind: 'rule', metadata: { kind: 'digest' } }, /metadata.kind/],
    ['absorb', { facts: ['A note'], kind: 'rule', problem: 'Slow' }, /goes with a rejection/],
  ])('is refused in %s %j', async (tool, args, message) => {
    const r = createReplica();
    await expect(r.call(tool, args)).rejects.toThrow(message);
    expect(await r.listed()).toEqual([]);
  });
});

test('a note’s kind follows what is left of it', async () => {
  const r = createReplica();
  const rule = 'Never deploy on Fridays.';
  await r.add(`${rule} The pipeline has four stages.`);
  const { decision_id } = await r.absorb('The freeze is over.', {
    supersedes: [{ id: 1, text: rule }],
  });
  expect((await get(r, 1)).kind).toBe('fact');
  await r.call('review', { undo: decision_id });
  expect((await get(r, 1)).kind).toBe('rule');
});

test('a rejection is found by its problem', async () => {
  const r = createReplica();
  await r.add('The shop runs on two hosts.');
  await r.absorb('Polling every second tripled the load.', { problem: 'Orders show up late' });
  const [{ memory }] = (await r.call('hybrid_search', { query: 'orders late' })).results;
  expect(memory).toMatchObject({ id: 2, kind: 'rejection' });
  expect((await r.call('digest', { topic: 'orders show up late' })).rejected[0].id).toBe(2);
});

describe('a pin', () => {
  const [OLD, NEW] = ['The importer reads CSV', 'The importer now reads CSV and XML'];

  async function pinned() {
    const r = createReplica();
    await r.absorb(OLD);
    await person(r, 'memory_pin', { memory_id: 1 });
    return r;
  }

  test('is a person’s to set and to take back', async () => {
    const r = await pinned();
    expect(await get(r, 1)).toMatchObject({ kind: 'rule', pinned: true });
    await expect(r.call('pin', { memory_id: 1, pinned: false })).rejects.toThrow();
    await r.call('update', { memory_id: 1, metadata: { pinned: false }, replace_metadata: true });
    expect((await get(r, 1)).pinned).toBe(true);

    const { events } = await person(r, 'app_timeline');
    const { undo } = events.find(({ reason }) => reason === 'pinned it');
    await person(r, undo.tool, undo.args);
    expect(await get(r, 1)).toMatchObject({ kind: 'fact' });
    expect((await get(r, 1)).pinned).toBeUndefined();
  });

  test.each(['update', 'extension'])('stands against the judge’s %s', async (label) => {
    const r = await pinned();
    r.models.rule(OLD, NEW, label);
    const { doubts } = await r.absorb(NEW);
    expect(await r.listed()).toEqual([1, 2]);
    if (label === 'update') expect(doubts).toMatchObject([{ id: 1, suspected: 'update' }]);
  });

  test('lets a repeat be skipped, and a caller replace it', async () => {
    const r = await pinned();
    expect((await r.absorb(OLD)).action).toBe('skipped');
    await r.absorb(NEW, { supersedes: [1] });
    expect(await r.listed()).toEqual([2]);
    await expect(person(r, 'memory_pin', { memory_id: 1 })).rejects.toThrow(/replaced by #2/);
  });

  test('comes along in an export', async () => {
    const copy = createReplica();
    await bring(copy, { 'backup.json': await archiveOf(await pinned()) });
    expect(await get(copy, 1)).toMatchObject({ kind: 'rule', pinned: true });
  });

  test('is refused for a TODO', async () => {
    const r = createReplica();
    await r.call('create_todo', { content: 'Add an index' });
    await expect(person(r, 'memory_pin', { memory_id: 1 })).rejects.toThrow(/only a note/);
  });
});
