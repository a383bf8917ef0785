import { renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { stopFollowing } from '../../../../bridge/transfer/followed';
import { createDisk } from '../../../support/files';
import { git, write } from '../../../support/git';
import { transactionCount } from '../../../support/transfer';

async function imported(files: Record<string, string>) {
  const disk = createDisk();
  const shop = disk.repository('shop', files);
  const device = disk.device();
  await device.command(shop);
  const edit = (changed: Record<string, string>) => device.converse(write(shop, changed));
  return { disk, shop, device, edit };
}

test('importing a changed file again leaves only what it says now, with the history', async () => {
  const { shop, device } = await imported({ 'CLAUDE.md': '- Use npm.\n- Sign every commit.' });
  write(shop, { 'CLAUDE.md': '- Use pnpm.' });
  const before = new Date(device.clock.now + 1_000).toISOString();
  device.clock.now += 60_000;
  const removed = [{ file: 'CLAUDE.md', message: 'Sign every commit.' }];
  const count = transactionCount(device);
  expect(await device.command(shop, { dryRun: true })).toMatchObject({ superseded: 1, removed });
  expect(transactionCount(device)).toBe(count);
  expect(await device.command(shop)).toMatchObject({ added: 1, superseded: 1, removed });
  expect(await device.texts(shop)).toEqual(['Use pnpm.']);
  expect((await device.call('get', { memory_id: 1 })).memory.id).toBe(3);
  expect((await device.from(shop, 'list', { as_of: before })).memories).toHaveLength(2);
});

test('a conversation follows edits, moved lines, new and deleted files, and no change writes nothing', async () => {
  const { shop, device, edit } = await imported({ 'CLAUDE.md': '- Use npm.\n- Sign commits.' });
  const count = transactionCount(device);
  await device.converse(shop);
  await device.command(shop);
  expect(transactionCount(device)).toBe(count);

  expect(await edit({ 'CLAUDE.md': '- Use pnpm.\n\n\n- Sign commits.' })).toEqual([
    'Sign commits.',
    'Use pnpm.',
  ]);
  expect(await device.memory(shop, 'Sign')).toMatchObject({ id: 2, metadata: { source_line: 4 } });
  rmSync(join(shop, 'CLAUDE.md'));
  expect(await edit({ 'web/AGENTS.md': 'Use vitest.' })).toEqual(['In web/: Use vitest.']);
});

test('a line that comes back, as on another branch, is the same memory', async () => {
  const { shop, device, edit } = await imported({ 'CLAUDE.md': 'Use npm.' });
  for (const text of [
    'Use pnpm.',
    'Use yarn.',
    'Use npm.',
    '',
    'Use pnpm.',
    'Use yarn.',
    'Use npm.',
  ])
    expect(await edit({ 'CLAUDE.md': text })).toEqual(text ? [text] : []);
  expect((await device.memory(shop, 'npm')).id).toBe(1);
});

test('a rule that two files have is there once, until both have dropped it', async () => {
  const { shop, device, edit } = await imported({
    'AGENTS.md': 'Use npm.',
    'CLAUDE.md': 'Use npm.',
    'GEMINI.md': 'Use pnpm.',
  });
  expect(await device.texts(shop)).toEqual(['Use npm.', 'Use pnpm.']);
  expect(await edit({ 'AGENTS.md': '' })).toEqual(['Use npm.', 'Use pnpm.']);
  expect(await edit({ 'CLAUDE.md': 'Use pnpm.' })).toEqual(['Use pnpm.']);
  expect(await edit({ 'GEMINI.md': '' })).toEqual(['Use pnpm.']);
  renameSync(join(shop, 'CLAUDE.md'), join(shop, 'CLAUDE.local.md'));
  expect(await device.converse(shop)).toEqual(['Use pnpm.']);
  expect(await edit({ 'CLAUDE.local.md': '' })).toEqual([]);
});

test('new lines are judged in the background, against notes and not each other', async () => {
  const { shop, device, edit } = await imported({ 'CLAUDE.md': 'Sign commits.' });
  await device.save(shop, 'We indent with tabs.');
  device.models.rule('We indent', 'We indent', 'contradiction');
  await edit({ 'CLAUDE.md': '- We indent with spaces.\n- We indent with care.' });
  expect(await device.reviews()).toBe(0);
  await device.memora.catchUp();
  expect(await device.reviews()).toBe(2);
});

test('what a person or an agent did to a rule stands', async () => {
  const rules = '- Use npm.\n- Sign commits.\n- Deploy on Fridays.\n- Name the vault.';
  const { shop, device, edit } = await imported({ 'CLAUDE.md': rules });
  await device.from(shop, 'absorb', { facts: ['We moved to pnpm.'], supersedes: [{ id: 1 }] });
  await device.call('delete', { memory_id: 2 });
  await device.call('update', { memory_id: 3, content: 'Deploy daily.' });
  await device.call('purge', { memory_id: 4 }, { caller: 'person' });
  const texts = ['Deploy daily.', 'We moved to pnpm.'];
  expect(await edit({ 'CLAUDE.md': `\n${rules}` })).toEqual(texts);
  expect(await edit({ 'CLAUDE.md': '' })).toEqual(['We moved to pnpm.']);
  await device.call('restore', { memory_id: 3 });
  expect(await edit({ 'CLAUDE.md': '\n' })).toEqual(texts);
});

test('a dropped include is retired, and a file that cannot be read retires nothing', async () => {
  const { shop, device, edit } = await imported({
    'CLAUDE.md': '@more.md\n\nUse npm.',
    'more.md': 'Sign commits.',
  });
  expect(await edit({ 'CLAUDE.md': 'Use npm.' })).toEqual(['Use npm.']);
  write(shop, { 'CLAUDE.md': Buffer.from('Größe', 'latin1') });
  expect(await device.converse(shop)).toEqual(['Use npm.']);
  expect(await edit({ 'CLAUDE.md': 'x'.repeat(9_000_000) })).toEqual(['Use npm.']);
});

test('the imported checkout is followed from a worktree, and after a rename', async () => {
  const { disk, shop, device } = await imported({ 'CLAUDE.md': 'Use npm.' });
  git(shop, 'worktree', 'add', disk.at('trial'));
  write(disk.at('trial'), { 'CLAUDE.md': 'Use bun.' });
  write(shop, { 'CLAUDE.md': 'Use pnpm.' });
  expect(await device.converse(disk.at('trial'))).toEqual(['Use pnpm.']);
  renameSync(shop, disk.at('store'));
  expect(await device.converse(write(disk.at('store'), { 'CLAUDE.md': 'Use yarn.' }))).toEqual([
    'Use yarn.',
  ]);
});

test('files outside git are global, apart from each other, and may be thrown away', async () => {
  const disk = createDisk();
  const home = write(disk.folder('me'), {
    '.claude/CLAUDE.md': 'Answer briefly.',
    'a/CLAUDE.md': 'Use npm.',
    'b/CLAUDE.md': 'Sign commits.',
  });
  vi.stubEnv('HOME', home);
  const device = disk.device();
  for (const folder of ['.claude', 'a', 'b']) await device.command(join(home, folder, 'CLAUDE.md'));
  rmSync(join(home, 'a/CLAUDE.md'));
  write(home, { '.claude/CLAUDE.md': 'Answer fully.' });
  const shop = disk.repository('shop');
  expect(await device.converse(shop)).toEqual(['Answer fully.', 'Sign commits.', 'Use npm.']);
  expect((await device.memory(shop, 'Answer')).metadata.rule_file).toBe('~/.claude/CLAUDE.md');
  vi.unstubAllEnvs();
});

test('a MEMORY.md is not followed, since its notes have moved in', async () => {
  const { shop, device, edit } = await imported({ 'MEMORY.md': '- The cache is Redis.' });
  await edit({ 'MEMORY.md': '- We deploy daily.' });
  await device.command(shop);
  expect(await device.texts(shop)).toEqual(['The cache is Redis.', 'We deploy daily.']);
});

test('two repositories in one named project keep their own rules', async () => {
  const disk = createDisk();
  const device = disk.device();
  const web = disk.repository('web', { 'CLAUDE.md': 'Use npm.' });
  const api = disk.repository('api', { 'CLAUDE.md': 'Use uv.' });
  for (const folder of [web, api]) await device.command(folder, { project: 'demo' });
  await device.converse(write(web, { 'CLAUDE.md': 'Use pnpm.' }));
  expect(await device.listed()).toEqual([2, 3]);
});

test('once following has stopped, the rules stay in every project', async () => {
  const { shop, device, edit } = await imported({ 'CLAUDE.md': 'Use npm.' });
  await device.command(shop, { project: 'demo' });
  stopFollowing(device.home, shop);
  expect(await edit({ 'CLAUDE.md': '' })).toEqual(['Use npm.']);
  expect(await device.listed()).toEqual([2]);
});

test('two devices that import one file have its rules once', async () => {
  const disk = createDisk();
  const devices = [disk.device(), disk.device()];
  const clones = ['a/shop', 'b/shop'].map((path) =>
    disk.repository(path, { 'CLAUDE.md': 'Use npm.' }, 'https://example.com/shop.git'),
  );
  for (const [index, device] of devices.entries()) await device.command(clones[index]);
  await disk.sync();
  await devices[0].converse(write(clones[0], { 'CLAUDE.md': 'Use pnpm.' }));
  await disk.sync();
  expect(await devices[1].converse(clones[1])).toEqual(['Use pnpm.']);
  expect(await devices[1].reviews()).toBe(0);
});

test('what the first release made of a file is mended by importing it again', async () => {
  const disk = createDisk();
  const shop = disk.repository('shop', { 'CLAUDE.md': '- Use npm.\n- Use git.\n\nNever\n- Push' });
  const device = disk.device();
  const project = await device.save(shop, 'A note.');
  const former = { project, agent: 'import' };
  for (const content of ['Use npm.', 'Use git.', 'Push'])
    await device.call('create', { content, metadata: { source: 'shop/CLAUDE.md' } }, former);
  await device.call('link', { from_id: 3, to_id: 2, edge_type: 'supersedes' });
  expect(await device.command(shop)).toMatchObject({ added: 1, known: 2 });
  expect(await device.texts(shop)).toEqual(['A note.', 'Never: Push', 'Use git.', 'Use npm.']);
});

test('a loose rule file in the app is the one that it resembles, and no other', async () => {
  const rules = '- Run the tests with vitest.\n- Keep components small.\n';
  const { disk, shop, device } = await imported({ 'web/CLAUDE.md': `${rules}- Use npm.` });
  await device.drop(join(write(shop, { 'web/CLAUDE.md': rules }), 'web/CLAUDE.md'));
  const web = ['In web/: Keep components small.', 'In web/: Run the tests with vitest.'];
  expect(await device.texts(shop)).toEqual(web);
  for (const text of ['Answer briefly.', 'Sign commits.'])
    await device.drop(join(write(disk.folder('other'), { 'CLAUDE.md': text }), 'CLAUDE.md'));
  expect(await device.texts(shop)).toEqual(['Answer briefly.', ...web, 'Sign commits.']);
});
