import { describe, expect, it } from 'vitest';
import { withApp } from '../../support/person';

describe('a refusal', () => {
  it('is in a person’s words in the app, and still advises an agent', async () => {
    const { r, app } = withApp();
    const note = await r.add('Deploys go out on Tuesdays.');
    const newer = await r.add('Deploys go out on Fridays.');
    const shared = await r.add('Never deploy at night.', { project: 'global' });
    const gone = await r.add('The old runner is slow.');
    const todo = (await r.call('create_todo', { content: 'Rotate the keys.' })).memory.id;
    await r.call('store_document', { document_key: 'plan', content: '# Plan\n\nShip it in May.' });
    await r.call('delete', { memory_id: gone });
    await r.call('link', { from_id: newer, to_id: note, edge_type: 'supersedes' });
    const refused: [string, object, string][] = [
      ['create', { content: 'a' }, 'The text must have at least 3 characters'],
      ['create', { content: 'Fine text', project: 'My App' }, 'A project’s name has'],
      ['create', { content: 'Fine text', project: '*' }, 'A write needs one project'],
      ['create', { content: 'Fine text', tags: ['x'.repeat(101)] }, 'up to 100 characters'],
      ['update', { memory_id: gone, content: 'New text' }, `#${gone} is in the trash. Restore`],
      ['update', { memory_id: todo + 1, content: 'New text' }, 'changes only as a whole'],
      ['update', { memory_id: todo, kind: 'rule' }, 'Only a note has a kind.'],
      ['link', { from_id: note, to_id: 999 }, 'There is no memory #999.'],
      ['link', { from_id: note, to_id: 0 }, 'not the number of a memory'],
      ['link', { from_id: note, to_id: note }, 'linked to itself'],
      ['link', { from_id: note, to_id: newer, edge_type: 'supersedes' }, 'already replaces'],
      ['link', { from_id: newer, to_id: todo, edge_type: 'supersedes' }, 'Edit or close it'],
      ['merge', { source_id: shared, target_id: newer }, 'Move one of them first'],
      ['upload_image', { memory_id: note, data: 'aGVsbG8=' }, 'not a PNG'],
      ['review', { undo: 'd0' }, 'can no longer be undone'],
      ['restore', { memory_id: note }, `#${note} is not in the trash.`],
    ];
    for (const [tool, args, words] of refused) {
      const { failure } = await app(`memory_${tool}`, args);
      expect(failure.message).toContain(words);
      expect(failure.message).not.toMatch(/[a-z]_[a-z]|memora call|^[a-z]|[{}]/);
    }
    const error = await r.call('update', { memory_id: gone, content: 'New text' }).catch((e) => e);
    expect(error.message).toMatch(/^memory_id: .*memory_restore/);
    expect(error.details).toEqual({ id: gone, trashed: true });
  });
});

describe('a uid in place of a number', () => {
  it('finds its memory after the number has gone to another', async () => {
    const { r, app, ref } = withApp();
    const mine = ref(await r.add('Written while the hub was down.'));
    r.store.log.join('store', 5);
    await app('memory_update', { memory_id: mine, tags: ['kept'] });
    expect(r.store.present.byUid(mine.uid)).toMatchObject({ number: 6, tags: ['kept'] });

    await app('memory_purge', { memory_id: mine });
    const { failure } = await app('memory_delete', { memory_id: mine });
    expect(failure.message).toBe('That memory has been purged.');
  });
});

describe('an undo', () => {
  it('is overtaken by a change to its memory, and not by work on others', async () => {
    const { r, app } = withApp();
    const id = await r.add('Deploys go out on Tuesdays.');
    const { wrote: request } = await app('memory_update', { memory_id: id, tags: ['ops'] });
    const other = await r.add('Deploys need a green build.');
    await r.call('link', { from_id: other, to_id: id, edge_type: 'related_to' });
    expect((await app('app_overtaken', { request })).result).toEqual({});

    await r.call('update', { memory_id: id, content: 'Deploys go out on Fridays.' });
    expect((await app('app_overtaken', { request })).result).toEqual({ by: { id } });
  });
});
