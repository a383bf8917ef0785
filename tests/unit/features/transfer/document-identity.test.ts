import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createDisk } from '../../../support/files';
import { write } from '../../../support/git';
import { createReplica } from '../../../support/replica';
import { bring, memoriesOf } from '../../../support/transfer';

const DEPLOY = '# Deploy\n\nThe shop is deployed from the main branch every evening.\n';
const OTHER = '# Deploy\n\nCopy a binary to each board by hand.\n';

test('the documents of two repositories stay in their projects, by whatever path they are named', async () => {
  const disk = createDisk();
  const device = disk.device();
  const shop = disk.repository('shop', { 'docs/deploy.md': DEPLOY });
  const pi = disk.repository('pi', { 'docs/deploy.md': OTHER });
  for (const path of ['docs', '.', 'docs/deploy.md'])
    for (const repository of [shop, pi]) await device.command(join(repository, path));
  expect(await device.documents()).toEqual(['pi:docs/deploy@1', 'shop:docs/deploy@1']);
});

test('a document is one, whether it comes by command, app or tool', async () => {
  const disk = createDisk();
  const device = disk.device();
  const shop = disk.repository('shop', { 'docs/deploy.md': DEPLOY });
  await device.command(shop);
  for (const path of ['docs/deploy.md', 'docs', '.'])
    expect(await device.drop(join(shop, path))).toMatchObject({ known: 1, documents: 0 });

  write(shop, { 'docs/deploy.md': `${DEPLOY}\nNot on Fridays.\n` });
  expect(await device.drop(join(shop, 'docs/deploy.md'))).toMatchObject({ new_versions: 1 });
  await device.from(shop, 'store_document', { document_key: 'docs/deploy.md', content: OTHER });
  await device.command(shop);
  expect(await device.documents()).toEqual(['shop:docs/deploy@4']);
  const read = await device.from(shop, 'get_document', { document_key: 'docs/deploy.md' });
  expect(read.root.content).toContain('Not on Fridays');
});

test('a document that a tool stored under its file name is that file', async () => {
  const disk = createDisk();
  const device = disk.device();
  const shop = disk.repository('shop', { 'docs/deploy.md': DEPLOY });
  await device.from(shop, 'store_document', { document_key: 'docs/deploy.md', content: OTHER });
  await device.command(shop);
  expect(await device.documents()).toEqual(['shop:docs/deploy.md@2']);
});

test.each([
  ['drop', ['global:deploy (2)@2', 'global:deploy@1']],
  ['command', ['global:b/docs/deploy@2', 'global:docs/deploy@1']],
] as const)('by %s, two files of one name stay two, and each gets its edits', async (way, keys) => {
  const disk = createDisk();
  const device = disk.device();
  const folder = write(disk.folder('x'), { 'a/docs/deploy.md': DEPLOY, 'b/docs/deploy.md': OTHER });
  for (const name of ['a', 'b']) await device[way](join(folder, name, 'docs/deploy.md'));
  write(folder, { 'b/docs/deploy.md': `${OTHER}\nThen reboot.` });
  await device[way](join(folder, 'b/docs/deploy.md'));
  expect(await device.documents()).toEqual(keys);
});

test('files of a repository that are alike stay apart', async () => {
  const disk = createDisk();
  const device = disk.device();
  const names = ['README.md', 'README.markdown', 'web/README.md'];
  const shop = disk.repository('shop', Object.fromEntries(names.map((name) => [name, DEPLOY])));
  for (const name of names) await device.command(join(shop, name));
  await device.command(shop);
  expect(await device.documents()).toEqual([
    'shop:README.markdown@1',
    'shop:README@1',
    'shop:web/README@1',
  ]);
});

test('what an earlier import put into global stays, and once moved is the same document', async () => {
  const disk = createDisk();
  const device = disk.device();
  const shop = disk.repository('shop', { 'docs/deploy.md': `${DEPLOY}\nMore.` });
  const earlier = { document_key: 'shop/docs/deploy', content: DEPLOY, project: 'global' };
  const { root_id } = await device.from(shop, 'store_document', earlier);
  expect((await device.command(shop, { dryRun: true })).notes[0].message).toContain('global too');
  await device.from(shop, 'update', { memory_id: root_id, move_to: 'shop' });
  await device.command(shop);
  expect(await device.documents()).toEqual(['shop:shop/docs/deploy@2']);
});

test.each([DEPLOY, OTHER])('a document of two devices is current once (%#)', async (second) => {
  const disk = createDisk();
  const devices = [disk.device(), disk.device()];
  for (const [index, content] of [DEPLOY, second].entries()) {
    devices[index].clock.now += index * 1_000;
    await devices[index].call('store_document', { document_key: 'deploy', content });
  }
  await disk.sync();
  for (const device of devices) {
    expect(await device.documents()).toEqual(['demo:deploy@1']);
    expect(await device.listed()).toHaveLength(2);
    const { root } = await device.call('get_document', { document_key: 'deploy' });
    expect([root.content, root.superseded_by]).toEqual([second, undefined]);
  }
});

test('a deleted version comes back when it is imported again', async () => {
  const r = createReplica();
  for (const text of [DEPLOY, OTHER]) await bring(r, { 'docs/deploy.md': text });
  await r.call('delete_document', { document_key: 'docs/deploy', version: 2 });
  expect(await bring(r, { 'docs/deploy.md': OTHER })).toMatchObject({ documents: 1, known: 0 });
  expect((await r.call('get_document', { document_key: 'docs/deploy' })).root.content).toBe(OTHER);
});

test('lines of JSON with a content are imported, and others are told the formats', async () => {
  const r = createReplica();
  const file = { 'a.jsonl': '{"content":"One","tags":["x"]}\n{"content":\n\n{"content":"Two"}\n' };
  expect(await bring(r, file)).toMatchObject({ added: 2, problems: [{ position: 'line 2' }] });
  expect(await bring(r, file)).toMatchObject({ added: 0, known: 2 });
  expect(await memoriesOf(r)).toMatchObject([{ content: 'One', tags: ['x'] }, { content: 'Two' }]);
  const headed = await bring(r, { 'c.jsonl': '# notes\n{"content":"Three"}' });
  expect(headed).toMatchObject({ added: 1, problems: [{ position: 'line 1' }] });
  const { problems } = await bring(r, { 'b.jsonl': '{"text":"One"}\n{"text":"Two"}' });
  expect(problems[0].message).toMatch(/no line has a "content"\. Memora reads Markdown/);
});
