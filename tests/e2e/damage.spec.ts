import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { freePort, type Home } from '../../bench/home';
import { Journal } from '../../bridge/journal/journal';
import { expect, test } from '../support/fixtures';
import { filesHolding, textsById } from '../support/store';

const SECRET = 21;
const TRACE = 'xjkvwplmt';

/** Twenty memories and a secret, one record each. Gives the twenty. */
async function fill(home: Home) {
  const agent = await home.agent();
  const texts: Record<number, string> = {};
  for (let id = 1; id < SECRET; id++) {
    texts[id] = `Shelf ${id} holds the atlases`;
    await agent.call('memory_create', { content: texts[id] });
  }
  await agent.call('memory_create', { content: `The door opens to zq81${TRACE}` });
  await home.stop();
  return texts;
}

function sealAndDamage(home: Home, word: string) {
  const journal = new Journal(join(home.dir, 'journal'), 0);
  journal.tidy();
  journal.close();
  const path = join(home.dir, 'journal/000001.log');
  writeFileSync(path, readFileSync(path, 'utf8').replaceAll(word, word.replace(/^./, '?')));
}

test('a purge on a damaged journal loses nothing, and the repair finishes it', async ({ home }) => {
  const texts = await fill(home);
  sealAndDamage(home, 'holds');
  // The secret's own record is unreadable too.
  sealAndDamage(home, 'door');

  const purge = await home.run(['purge', String(SECRET), '--yes']);
  const repair = await home.run(['doctor', '--repair']);
  expect(await textsById(home)).toEqual(texts);
  expect(purge).toMatchObject({ code: 1, stderr: expect.stringMatching(/--repair.*purge/s) });
  expect(repair.stdout).toContain('no transaction is known to be lost');
  await home.stop();
  expect(filesHolding(home.dir, TRACE)).toEqual([]);
});

test('a purge in a tab keeps what only the headless profile has', async ({ home, openTab }) => {
  const texts = await fill(home);
  const path = join(home.dir, 'journal/active.log');
  const lines = readFileSync(path, 'utf8').split('\n');
  const cut = lines.findIndex((line) => line.includes('Shelf 11 '));
  writeFileSync(path, `${lines.slice(0, cut).join('\n')}\n`);

  await openTab();
  expect((await home.run(['purge', '1', '--yes'])).code).toBe(0);
  delete texts[1];
  expect(await textsById(home)).toMatchObject(texts);
});

test('another port does not cost a damaged journal its only sound copy', async ({ home }) => {
  const texts = await fill(home);
  sealAndDamage(home, 'holds');

  const elsewhere = { MEMORA_PORT: String(await freePort()) };
  const listed = await home.run(['call', 'list'], elsewhere);
  const repair = await home.run(['doctor', '--repair'], elsewhere);
  await home.run(['stop'], elsewhere);
  expect(await textsById(home)).toMatchObject(texts);
  for (const refusal of [listed, repair])
    expect(refusal.stdout).toContain(`MEMORA_PORT=${home.port}`);
});

test('a repair waits for a profile whose browser does not start', async ({ home }) => {
  const texts = await fill(home);
  sealAndDamage(home, 'holds');

  // Without a PATH, no default browser is opened in its place.
  const noBrowser = { MEMORA_BROWSER: join(home.root, 'none'), PATH: '' };
  const repair = await home.run(['doctor', '--repair'], noBrowser);
  expect(repair.stdout).toMatch(/FAIL {2}Journal: The repair waits/);
  await home.stop();

  expect((await home.run(['doctor', '--repair'])).stdout).toContain('ok    Journal');
  expect(await textsById(home)).toMatchObject(texts);
  expect(existsSync(join(home.dir, 'journal-damaged'))).toBe(false);
});

test('without a terminal, a purge needs --yes', async ({ home }) => {
  await (await home.agent()).call('memory_create', { content: 'Keep this' });
  expect(await home.run(['purge', '1'])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('--yes'),
  });
  expect(await textsById(home)).toEqual({ 1: 'Keep this' });
});
