import { beforeEach, describe, expect, test } from 'vitest';
import { APP } from '../../../src/lib/shared/calls';
import { describeResult, describeUndone } from '../../../src/lib/ui/bulk/words';
import { createReplica } from '../../support/replica';

let r: ReturnType<typeof createReplica>;
beforeEach(() => void (r = createReplica()));

const app = (tool: string, args = {}) => r.call('', args, { tool, project: '*', ...APP });
const memory = (id: number) => r.store.present.byNumber(id)!;
const uidsOf = (ids: number[]) => ids.map((id) => memory(id).uid);
const act = (ids: number[], action: object) => app('app_bulk', { uids: uidsOf(ids), action });
const undo = ({ write }) => app('app_bulk_undo', { write });
const notes = async (n: number, args = {}) => {
  const ids: number[] = [];
  while (ids.length < n) ids.push(await r.add(`Service ${r.store.log.generation} is small`, args));
  return ids;
};
const replace = (from_id: number, to_id: number) =>
  r.call('link', { from_id, to_id, edge_type: 'supersedes' });
const storeDocument = (content: string, args = {}) =>
  r.call('store_document', { document_key: 'plan', content, ...args });
const current = () => r.listed({ project: '*' });

describe('tags', () => {
  test('are added to what an agent has set, in one write, and undone only where they were new', async () => {
    await notes(2, { tags: ['old'] });
    await r.add('It has the tag', { tags: ['Ops'] });
    const before = r.store.history.countTransactions();
    const result = await act([1, 2, 3], { kind: 'tag', tags: ['ops'] });
    expect(result).toMatchObject({ changed: 2, unfit: 0, gone: 0 });
    expect(r.store.history.countTransactions()).toBe(before + 1);
    expect(await r.found('ops')).toEqual(expect.arrayContaining([1, 2]));

    await r.call('update', { memory_id: 1, tags: ['old', 'ops', 'agent'], content: 'Reworded' });
    expect(await undo(result)).toMatchObject({ undone: 2, left: 0 });
    expect([1, 2, 3].map((id) => memory(id).tags)).toEqual([['old', 'agent'], ['old'], ['Ops']]);
    expect(memory(1).content).toBe('Reworded');
    expect(await undo(result)).toMatchObject({ undone: 0, left: 0 });
  });

  test('one memory that cannot take a tag keeps all from it', async () => {
    await notes(1);
    await r.add('Full of tags', { tags: Array.from({ length: 100 }, (_, n) => `t${n}`) });
    await expect(act([1, 2], { kind: 'tag', tags: ['ops'] })).rejects.toThrow('#2 would have more');
    expect(memory(1).tags).toEqual([]);
  });

  test('an undo leaves a tag that an agent has set since', async () => {
    await notes(2);
    const result = await act([1, 2], { kind: 'tag', tags: ['ops'] });
    for (const tags of [[], ['ops']]) await r.call('update', { memory_id: 2, tags });
    const undone = await undo(result);
    expect(describeUndone(undone)).toBe(
      'Undone for 1 memory. Left as it is, because of a later change: #2.',
    );
    expect([memory(1).tags, memory(2).tags]).toEqual([[], ['ops']]);
  });

  test('are taken off whatever their case, and put back', async () => {
    await notes(2, { tags: ['Ops', 'kept'] });
    const result = await act([1, 2], { kind: 'untag', tags: ['ops'] });
    expect(memory(2).tags).toEqual(['kept']);
    await undo(result);
    expect(memory(2).tags).toEqual(['kept', 'Ops']);
  });
});

test('what has gone or does not fit is left alone, and counted', async () => {
  await notes(4);
  await r.call('create_todo', { content: 'Rotate the key' });
  const uids = uidsOf([1, 2, 3, 4, 5]);
  await r.call('delete', { memory_id: 2 });
  await app('memory_purge', { memory_id: 3 });
  await replace(await r.add('The successor'), 4);
  const action = { kind: 'pin' } as const;
  const result = await app('app_bulk', { uids, action });
  expect(describeResult(action, result)).toBe(
    'Pinned 1 memory. 1 was left out: only notes can be pinned. 3 were deleted or replaced meanwhile, and left alone.',
  );
  expect([1, 2, 4, 5, 6].filter((id) => memory(id).pinned)).toEqual([1]);
  await undo(result);
  expect(memory(1).pinned).toBe(false);
});

test('closing is undone, but not where an agent has given another reason', async () => {
  for (const content of ['First job', 'Second job']) await r.call('create_todo', { content });
  const result = await act([1, 2], { kind: 'status', status: 'complete' });
  expect(memory(1).metadata).toMatchObject({ status: 'closed', closed_reason: 'complete' });
  const metadata = { status: 'closed', closed_reason: 'not_planned' };
  await r.call('update', { memory_id: 2, metadata });
  expect(await undo(result)).toMatchObject({ undone: 1, leftIds: [2] });
  expect(memory(1).metadata).toEqual({ type: 'todo', status: 'open', priority: 'medium' });
  expect(memory(2).metadata).toMatchObject(metadata);
});

describe('moving', () => {
  test('takes chains and documents whole, and back', async () => {
    await notes(2);
    await replace(2, 1);
    const { root_id } = await storeDocument('# Plan\n\nShip in May.\n\n## Risks\n\n- Slow bank');
    const all = await r.listed({ follow: 'all' });
    const result = await act([2, root_id], { kind: 'move', to: 'shop' });
    expect(result).toMatchObject({ changed: 2, along: 1 });
    expect(await r.listed({ follow: 'all', project: 'shop' })).toEqual(all);
    await undo(result);
    expect(await r.listed({ follow: 'all' })).toEqual(all);
  });

  test('an undo leaves a chain that has grown in its new project', async () => {
    await notes(3);
    await replace(2, 1);
    const result = await act([2, 3], { kind: 'move', to: 'shop' });
    await replace(await r.add('Newer still', { project: 'shop' }), 2);
    expect(await undo(result)).toMatchObject({ undone: 1, leftIds: [1, 2] });
    expect([1, 2, 3].map((id) => memory(id).project)).toEqual(['shop', 'shop', 'demo']);
  });

  test('a note moves with the one whose statement it outdates, and not without it', async () => {
    await r.add('Thumbnails use ImageMagick. Originals go to the cold bucket.');
    await r.add('Thumbnails use libvips now.');
    const quote = { by: memory(2).uid, text: 'Thumbnails use ImageMagick.', start: 0 };
    r.store.log.write({ request: 'mark', tool: 'test' }, (tx) =>
      tx.mark(memory(1).uid, [{ ...quote, standing: 'outdated' }]),
    );
    await notes(1);
    await expect(act([3, 2], { kind: 'move', to: 'shop' })).rejects.toThrow('Move #1 too');
    expect(memory(3).project).toBe('demo');
    expect(await act([2, 1], { kind: 'move', to: 'shop' })).toMatchObject({ changed: 2 });
  });

  test('two documents of one name do not meet', async () => {
    const first = await storeDocument('# Plan\n\nOne.');
    const second = await storeDocument('# Plan\n\nTwo.', { project: 'other' });
    await expect(
      act([first.root_id, second.root_id], { kind: 'move', to: 'shop' }),
    ).rejects.toThrow('two documents called plan');
  });

  test('after an undo, a merged project can still be split off with its memories', async () => {
    await notes(1, { project: 'old' });
    await notes(1);
    await app('projects_merge', { from: 'old', into: 'demo' });
    await undo(await act([1, 2], { kind: 'move', to: 'shop' }));
    await app('projects_split', { name: 'old' });
    expect([memory(1).project, memory(2).project]).toEqual(['old', 'demo']);
  });
});

describe('deleting', () => {
  beforeEach(async () => {
    await notes(4);
    await replace(2, 1);
    await replace(3, 2);
  });

  test('the newest of a chain asks first, and does as it is told', async () => {
    const { asks } = await act([3, 4], { kind: 'delete' });
    expect(asks).toMatchObject({ earlier: 2, revived: [{ id: 2 }], moreRevived: 0 });
    expect(await current()).toEqual([3, 4]);

    const kept = await act([3, 4], { kind: 'delete', earlier: false });
    expect(await current()).toEqual([2]);
    await undo(kept);
    const whole = await act([3, 4], { kind: 'delete', earlier: true });
    expect(whole).toMatchObject({ changed: 2, along: 2 });
    expect(await current()).toEqual([]);
    await undo(whole);
    expect(await current()).toEqual([3, 4]);
  });

  test('a version that another still replaces is not asked about', async () => {
    await replace(4, 2);
    expect(await act([3], { kind: 'delete' })).toMatchObject({ changed: 1, along: 0 });
    expect(await current()).toEqual([4]);
  });

  test('an undo does not hide what an agent has made of the predecessor', async () => {
    const result = await act([3, 4], { kind: 'delete', earlier: false });
    await r.call('update', { memory_id: 2, content: 'Corrected by the agent' });
    expect(await undo(result)).toMatchObject({ undone: 1, leftIds: [3] });
    expect(await current()).toEqual([2, 4]);
  });

  test('the undo of a restore keeps what an agent has edited or repeated since', async () => {
    const ids = [4, ...(await notes(2))];
    await act(ids, { kind: 'delete' });
    const result = await act(ids, { kind: 'restore' });
    await r.call('update', { memory_id: 4, content: 'Corrected by the agent' });
    expect((await r.absorb(memory(5).content)).action).toBe('skipped');
    expect(await undo(result)).toMatchObject({ undone: 1, leftIds: [4, 5] });
  });

  test('a document goes with its earlier versions, and the trash is emptied of all but what was restored', async () => {
    await storeDocument('# Plan\n\nShip in May.');
    const { root_id } = await storeDocument('# Plan\n\nShip in June.');
    expect(await act([root_id, 4], { kind: 'delete' })).toMatchObject({ changed: 2, along: 1 });
    await act([2], { kind: 'delete' });
    const { uids } = await app('app_matches', { state: 'trash' });
    await r.call('restore', { memory_id: 4 });
    await r.call('delete', { memory_id: await r.add('Deleted later') });

    expect(await app('app_bulk_purge', { uids })).toEqual({ erased: 3, restored: 1 });
    expect(await current()).toEqual([3, 4]);
    expect((await app('app_list', { state: 'trash' })).cards).toMatchObject([
      { text: 'Deleted later' },
    ]);
    expect(r.db.value(`SELECT count(*) FROM changes WHERE instr(payload, 'Ship in')`)).toBe(0);
  });
});

test('all that match are those that the list had', async () => {
  await notes(3, { tags: ['ops'] });
  await notes(1);
  const { top, cards } = await app('app_list', { tags: ['ops'], limit: 1 });
  await notes(2, { tags: ['ops'] });
  const { uids } = await app('app_matches', { tags: ['ops'], up_to: top });
  expect(uids.sort()).toEqual(uidsOf([1, 2, 3]).sort());
  const held = await app('app_list', { tags: ['ops'], limit: 1, up_to: top });
  expect(held).toMatchObject({ cards, newer: 2, more: true });
});

test('the timeline has one event for the whole, whose undo takes all of it back', async () => {
  await notes(3);
  await act([1, 2, 3], { kind: 'delete' });
  const [event] = (await app('app_timeline')).events;
  expect(event).toMatchObject({ action: 'deleted', others: 2 });
  await app(event.undo.tool, event.undo.args);
  expect(await current()).toEqual([1, 2, 3]);
  const [restored, deleted] = (await app('app_timeline')).events;
  expect([restored.others, deleted.undo]).toEqual([2, undefined]);
});

test('agents cannot act in bulk', async () => {
  await expect(r.call('', { uids: [] }, { tool: 'app_bulk_purge' })).rejects.toThrow('not a tool');
});
