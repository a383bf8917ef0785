/** Faults in chosen orders, and in a few random ones. `npm run soak` plays many more. */
import { existsSync, readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { freePort } from '../../bench/home';
import { findBrowsers, isShell } from '../../bridge/browser/find';
import { readConfig } from '../../bridge/config';
import { verifyJournal } from '../../bridge/journal/segments';
import { test } from '../faults/fixture';
import { expect, expectEngine } from '../support/fixtures';
import { filesHolding } from '../support/store';

test('the hub mends its journal from the profile by itself, and a purge waits for that', async ({
  start,
}) => {
  const { machine, play } = await start(1);
  await play.run('flip bytes in a segment', 'cut the active file');
  const count = () => Promise.resolve(join(machine.dir, 'journal')).then(verifyJournal);
  await expect.poll(() => count().catch(String)).toBe(10);

  await play.run('halt', 'delete a segment', 'damage store.json', 'purge');
  expect(machine.purged.size).toBe(1);
  await play.run('look', 'delete the journal', 'write', 'jam the profile');
  expect(await play.check()).toEqual([]);
  expect(play.repairs).toBe(0);
});

test('a loss is reported until a closed tab brings it back', async ({ home, start }) => {
  const { machine, play } = await start(2);
  await play.run('open a tab', 'look', 'close the tab', 'delete the profile');
  await play.run('cut the active file', 'flip bytes in a segment');
  expect(await machine.write()).toMatchObject({ code: 'journal_damaged' });

  const { stdout } = await home.run(['doctor', '--repair']);
  expect(stdout).toMatch(/FAIL {2}Journal: \d+ transactions .* lost.*unreadable.*--accept-loss/);
  expect((await machine.look()).length).toBeLessThan(10);
  expect(await (await home.agent()).call('memory_list', {})).toMatchObject({
    warning: expect.stringContaining('missing'),
  });

  await play.run('write');
  expect(await play.check()).toEqual([]);
  expect((await home.status()).problem).toBeUndefined();
  expect(existsSync(join(home.dir, 'journal-unreadable.txt'))).toBe(false);

  await play.run('clear the tab’s site data', 'write');
  // Its copy is a real one again, and not what the open files still held.
  const folders = 'navigator.storage.getDirectory().then((root) => Array.fromAsync(root.keys()))';
  await expect.poll(() => machine.page!.evaluate(folders)).toContain('.memora');
  await expectEngine(home, 'tab');
  await play.run('close the tab', 'delete the profile');
  expect(await play.check()).toEqual([]);
  expect(play.repairs).toBe(0);
});

test('neither another port nor a browser that will not start costs the only sound copy', async ({
  home,
  start,
}) => {
  const { play } = await start(3);
  await play.run('halt', 'flip bytes in the active file');

  const elsewhere = { MEMORA_PORT: String(await freePort()) };
  const moved = await home.run(['doctor', '--repair'], elsewhere);
  await home.run(['stop'], elsewhere);
  expect(moved.stdout).toContain(`MEMORA_PORT=${home.port}`);

  // Without a PATH, no default browser is opened in its place.
  const noBrowser = { MEMORA_BROWSER: join(home.root, 'none'), PATH: '' };
  const waiting = await home.run(['doctor', '--repair'], noBrowser);
  expect(waiting.stdout).toMatch(/FAIL {2}Journal: The repair waits/);

  // This one discards what it finds, as an older browser may.
  const older = join(home.root, 'older');
  writeFileSync(older, `#!/bin/sh\n/bin/mv '${home.dir}/browser' '${home.root}/gone'\nexit 3\n`, {
    mode: 0o755,
  });
  await play.run('stop');
  await home.run(['doctor'], { MEMORA_BROWSER: older, PATH: '' });
  await play.run('stop');
  const [copy] = readdirSync(join(home.dir, 'browser-damaged'));
  rmSync(join(home.dir, 'browser'), { recursive: true, force: true });
  renameSync(join(home.dir, 'browser-damaged', copy!), join(home.dir, 'browser'));

  expect(await play.check()).toEqual([]);
  expect(existsSync(join(home.dir, 'journal-damaged'))).toBe(false);
});

test('a profile that stops the browser is kept aside while the journal is not whole', async ({
  home,
  start,
}) => {
  test.skip(isShell(findBrowsers(readConfig())[0]!), 'a shell gets past this fault');
  const { play } = await start(6);
  await play.run('jam the profile', 'delete a segment', 'cut the active file');
  expect(await play.check()).not.toEqual([]);
  expect(filesHolding(join(home.dir, 'browser-damaged'), ' w1zq ')).not.toEqual([]);
});

test('a suspended hub is replaced, and a full disk is read even without a sound profile', async ({
  start,
}) => {
  const { machine, play } = await start(4);
  const hub = machine.pidOf('hub');
  await play.run('suspend the hub', 'write');
  expect(machine.pidOf('hub')).not.toBe(hub);

  // With no agent left to replace it.
  await machine.killRelay();
  const next = machine.pidOf('hub')!;
  machine.suspended.add(next);
  process.kill(next, 'SIGSTOP');
  expect((await machine.home.run(['status'])).stdout).toMatch(/not answering[^]*suspended/);
  machine.resume();

  for (const fault of ['delete the profile', 'jam the profile'] as const) {
    await play.run(fault, 'fill the disk');
    expect((await machine.look()).length).toBe(machine.acknowledged.size);
    expect(await play.check()).toEqual([]);
  }
});

for (const seed of [5, 8, 10]) {
  test(`random faults lose nothing that had a sound copy (seed ${seed})`, async ({ start }) => {
    await (await start(seed)).play.runRandom(3);
  });
}
