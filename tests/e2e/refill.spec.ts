import { appendFileSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { freePort, type Home } from '../../bench/home';
import { expect, expectEngine, test } from '../support/fixtures';
import { filesHolding, textsById } from '../support/store';

async function fill(home: Home) {
  const agent = await home.agent();
  for (const content of ['Sessions live in Redis', 'Logins use passkeys', 'Soon deleted'])
    await agent.call('memory_create', { content });
  await agent.call('memory_absorb', { facts: ['Sessions live in Postgres'], supersedes: [1] });
  await agent.call('memory_link', { from_id: 2, to_id: 4, edge_type: 'references' });
  await agent.call('memory_delete', { memory_id: 3 });
  const before = await picture(home);
  await home.stop();
  return before;
}

const picture = async (home: Home) => ({
  texts: await textsById(home),
  detail: JSON.parse(
    (await home.run(['call', 'get', '{"memory_id":4,"follow":"full_history"}'])).stdout,
  ),
});

test('a deleted profile refills from the journal, with its vectors', async ({ home }) => {
  const before = await fill(home);
  expect(before.detail.memory.related).toContainEqual({
    id: 2,
    score: 1,
    edge_type: 'referenced_by',
  });

  rmSync(join(home.dir, 'browser'), { recursive: true });
  appendFileSync(join(home.dir, 'journal/active.log'), '0badc0de {"v":1,"replica":"torn');
  // Without any model to be had, the vectors can only have come with the journal.
  const noModels = {
    MEMORA_MODELS: join(home.root, 'none'),
    HF_ENDPOINT: `http://127.0.0.1:${await freePort()}`,
  };
  const agent = await home.agent(noModels);
  expect((await agent.call('memory_hybrid_search', { query: 'passkeys' })).results).toMatchObject([
    { memory: { id: 2 } },
  ]);
  expect(await agent.call('memory_stats', {})).toMatchObject({ ready: false, pending: 0 });
  expect(await picture(home)).toEqual(before);
});

test('the doctor repairs a damaged journal, and fails on a loss until that is accepted', async ({
  home,
}) => {
  const before = await fill(home);
  const path = join(home.dir, 'journal/active.log');
  writeFileSync(path, readFileSync(path, 'utf8').replace('passkeys', 'passkeyz'));

  await expect((await home.agent()).call('memory_list', {})).rejects.toMatchObject({
    code: 'journal_damaged',
    message: expect.stringMatching(/line 3.*doctor --repair/),
  });
  expect(await home.run(['doctor', '--repair'])).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('no transaction is known to be lost'),
  });
  expect(await picture(home)).toEqual(before);

  await home.stop();
  writeFileSync(path, readFileSync(path, 'utf8').replace(/(.*\n){2}$/, ''));
  rmSync(join(home.dir, 'browser'), { recursive: true });
  expect(await home.run(['doctor', '--repair'])).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/FAIL {2}Journal: 2 transactions .* lost/),
  });
  expect(await home.run(['doctor', '--accept-loss'])).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('the loss of 2 is accepted'),
  });
});

test(
  'a browser that holds another store is refused, and nothing is merged',
  { tag: '@long' },
  async ({ home, openTab }) => {
    const page = await openTab();
    await (await home.agent()).call('memory_create', { content: 'Of the first store' });
    await page.goto('about:blank');
    await home.stop();
    rmSync(home.dir, { recursive: true });
    mkdirSync(home.dir);

    await (await home.agent()).call('memory_create', { content: 'Of the second store' });
    await page.goto(await home.link());
    await expect(page.getByRole('alert').filter({ hasText: 'never merged' })).toBeVisible();
    expect(await textsById(home)).toEqual({ 1: 'Of the second store' });
  },
);

test('a purge leaves no trace in the home, the open tab, or a browser that catches up later', async ({
  home,
  launch,
  openTab,
}) => {
  // The keyword index shares prefixes between words, so the test looks for the end of this one.
  const [secret, trace] = ['zq81xjkvwplmt', 'xjkvwplmt'];
  const agent = await home.agent();
  await agent.call('memory_create', { content: 'The door is green' });
  await agent.call('memory_absorb', {
    facts: [`The door is called ${secret}`, `The door is called ${secret}.`],
  });
  await agent.call('memory_create', { content: `The gate is called ${secret}` });
  await agent.call('memory_update', { memory_id: 3, content: 'The gate has a name' });
  await (await openTab('closed')).context().close();
  const page = await openTab();
  for (const dir of ['home/journal', 'home/browser', 'closed'])
    expect(filesHolding(join(home.root, dir), trace)).not.toEqual([]);

  await expect(agent.call('memory_purge', { memory_id: 2 })).rejects.toMatchObject({
    code: 'unknown_tool',
  });
  expect((await home.run(['call', 'purge', '{"memory_id":2}'])).code).toBe(1);
  expect(await home.run(['purge', '2'])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('--yes'),
  });
  expect(await home.run(['purge', '#2', '--yes'])).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('Purged #2'),
  });
  await page.goto(`${home.url}/memory/3`);
  await page.getByRole('button', { name: 'Purge', exact: true }).click();
  await page.getByRole('button', { name: 'Purge for good' }).click();
  await expect.poll(() => textsById(home)).toEqual({ 1: 'The door is green' });
  await page.context().close();

  const late = await (await launch('closed')).newPage();
  await late.goto(home.url);
  await expectEngine(home, 'tab');
  await late.context().close();
  await home.stop();
  expect(filesHolding(home.root, trace)).toEqual([]);
});
