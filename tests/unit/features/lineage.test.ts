import { expect, test } from 'vitest';
import { invitationTo } from '../../../src/lib/protocol/sync/setup';
import { Bucket } from '../../format-1/bucket';
import { current } from '../../format-1/build';
import { Device, unnumbered } from '../../format-1/device';
import { createReplica } from '../../support/replica';

async function two() {
  const r = createReplica();
  for (const text of ['The port is 7010', 'The port is 7011']) await r.add(text);
  const ends = { from_id: 2, to_id: 1 };
  const edges = async () =>
    (await r.call('related', { memory_id: 2 })).related.map(({ edge_type }) => edge_type);
  return { ...r, ends, edges };
}

test('a plain link leaves a chain standing, and is removed first', async () => {
  const r = await two();
  await r.call('link', { ...r.ends, edge_type: 'supersedes' });
  await r.call('link', r.ends);
  expect([await r.listed(), await r.edges()]).toEqual([[2], ['references', 'supersedes']]);
  await r.call('unlink', r.ends);
  expect([await r.listed(), await r.edges()]).toEqual([[2], ['supersedes']]);
  await r.call('unlink', r.ends);
  expect(await r.listed()).toEqual([1, 2]);
});

test('supersedes hides the older one without bidirectional too', async () => {
  const r = await two();
  await r.call('link', { ...r.ends, edge_type: 'supersedes', bidirectional: false });
  expect(await r.listed()).toEqual([2]);
});

test.each([
  ['delete', { memory_id: 2 }],
  ['delete_batch', { ids: [2] }],
])('%s of a duplicate leaves its match', async (tool, args) => {
  const r = await two();
  await r.call('review', { memory_id: 2, match_id: 1, verdict: 'duplicate' });
  await r.call(tool, args);
  expect(await r.listed()).toEqual([1]);
});

test('an undo does not overwrite a later decision, and names it', async () => {
  const r = await two();
  const rule = (verdict) => r.call('review', { memory_id: 2, match_id: 1, verdict });
  const [first, second] = [await rule('related'), await rule('update')];
  await expect(r.call('review', { undo: first.decision_id })).rejects.toThrow(second.decision_id);
  expect(await r.listed()).toEqual([2]);
  for (const { decision_id } of [second, first]) await r.call('review', { undo: decision_id });
  expect(await r.listed()).toEqual([1, 2]);
});

test('a fact is not undone while a later one lives on in it as a repeat', async () => {
  const r = createReplica();
  const first = await r.absorb('The port is 7010');
  const repeat = await r.absorb('the port is 7010.');
  await expect(r.call('review', { undo: first.decision_id })).rejects.toThrow(repeat.decision_id);
});

test('an export that is imported on a second device is there once after a sync', async () => {
  const [first, second, third] = ['first', 'second', 'third'].map(
    (name) => new Device(current, name),
  );
  for (const content of ['The port is 7010', 'Said twice', 'Said twice', 'Soon purged'])
    await first.call('memory_create', { content });
  await first.call('memory_update', { memory_id: 1, content: 'The port is 7011' });
  await first.call('memory_absorb', { facts: ['The port is 7012'], supersedes: [1] });
  await first.call('memory_absorb', { facts: ['The port is 7013'], supersedes: [5] });
  await first.call('memory_purge', { memory_id: 5 });
  const historyOf = async (device: Device) => ({
    archive: unnumbered(await device.export()),
    events: (await device.call('app_timeline')).events.map(({ action, text }) => [action, text]),
  });
  const before = await historyOf(first);
  await second.import(await first.export());

  const bucket = new Bucket();
  const { code } = invitationTo(await second.connect(bucket));
  for (const device of [first, third]) await device.connect(bucket, code);
  for (const device of [second, third, first, second, third]) await device.sync();
  for (const device of [first, second, third]) {
    expect(Object.keys(device.store.replication.batches.vector())).toContain('second');
    expect(await historyOf(device)).toEqual(before);
    expect((await device.call('memory_review')).total).toBe(0);
    expect(await device.call('memory_verify_integrity')).toMatchObject({ status: 'ok' });
  }
});
