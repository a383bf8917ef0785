import { deepEqual, equal } from 'node:assert/strict';
import type { Device } from './device';

export const OUTDATED = 'Thumbnails are rendered by ImageMagick.';
export const NOTE = `${OUTDATED} Originals go to the cold bucket.`;
const ANCHORED = { marks: [], anchors: [{ name: 'ImageMagick', path: 'images/' }] };

/**
 * Writes what the release cannot read. Add each new kind of change here: the release must then keep
 * it and pass it on, and a device that upgrades must apply it.
 */
export async function writeNews(device: Device) {
  const add = async (content: string) => {
    const { id } = (await device.call('memory_create', { content })).memory;
    return device.store.present.require(id);
  };
  const write = (body) => device.store.log.write({ request: device.newId(), tool: 'news' }, body);

  const note = await add(NOTE);
  const change = await add('Swapped ImageMagick for libvips');
  write((tx) =>
    tx.mark(note.uid, [{ by: change.uid, text: OUTDATED, start: 0, standing: 'outdated' }]),
  );

  // The release has one slot for both, and keeps the later.
  const from_id = (await add('Mail goes out through Postmark')).number;
  const to_id = (await add('Mail goes out through Sendmail')).number;
  await device.call('memory_link', { from_id, to_id, edge_type: 'supersedes' });
  await device.call('memory_link', { from_id, to_id, edge_type: 'references' });

  // The release shows these in the project where they were written, under its first name.
  const kiosk = {
    name: 'kiosk',
    id: 'kiosk-000000',
    folder: '/kiosk',
    remote: 'example.com/kiosk',
  };
  await device.call('memory_create', { content: 'The kiosk has no keyboard' }, kiosk);
  await device.call('memory_create', { content: 'The till prints receipts', project: 'till' });
  await device.call('projects_merge', { from: 'till', into: 'kiosk' });
  await device.call('projects_rename', { from: 'kiosk', to: 'stand' });
  const moved = await add('The scanner reads barcodes');
  await device.call('memory_update', { memory_id: moved.number, move_to: 'kiosk' });

  write((tx) => tx.anchor(note.uid, NOTE, ANCHORED));

  // The release knows no branches.
  const branch = { branch: 'vips', commit: '0', own: true, at: 0, worktree: '', marks: [] };
  write((tx) => tx.set(note.uid, 'branch', branch));

  write((tx) => tx.set(moved.uid, 'pinned', true));

  // No build knows these yet.
  write((tx) => {
    tx.replay([note.uid], { kind: 'yet-unknown', value: [1] });
    tx.replay([note.uid], { kind: 'set', field: 'yet-unknown', value: 1, replaces: 0 });
    tx.replay([note.uid], { kind: 'tag', tag: 'images', present: true, replaces: 0, unknown: 1 });
    tx.replay(['no-memory'], { kind: 'yet-unknown' });
  });
  return { note, change };
}

export async function expectNewsApplied(device: Device) {
  const { memories } = JSON.parse(await device.export());
  const find = (text: string) => memories.find(({ content }) => content.includes(text));
  const { tags, outdated } = find(NOTE);
  deepEqual(tags, ['images']);
  const { uid, branch } = device.store.present.require(find(NOTE).id);
  deepEqual(device.store.anchors.of([uid]).get(uid), ANCHORED);
  equal(branch?.branch, 'vips');
  deepEqual(outdated, [{ text: OUTDATED, replaced_by: find('libvips').id }]);
  for (const text of ['no keyboard', 'receipts', 'barcodes']) equal(find(text).project, 'stand');
  equal(device.store.present.require(find('barcodes').id).pinned, true);
  equal(find('Sendmail').superseded, true);
  deepEqual(
    find('Postmark')
      .related.map(({ edge_type }) => edge_type)
      .sort(),
    ['references', 'supersedes'],
  );
}
