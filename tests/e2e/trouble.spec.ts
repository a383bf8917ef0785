import {
  createReadStream,
  existsSync,
  mkdirSync,
  readFileSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { findBrowser } from '../../bridge/browser/find';
import { expect, expectEngine, test } from '../support/fixtures';
import { expectRecall, MOVED, REDIS } from '../support/story';

test('while the models cannot be had, writes are kept; embedding and judging catch up later', async ({
  home,
}) => {
  const cache = home.env.MEMORA_MODELS!;
  let online = false;
  const mirror = createServer(({ url }, response) => {
    if (online) createReadStream(join(cache, url!.replace('/resolve/', '/'))).pipe(response);
    else response.writeHead(503).end();
  });
  await new Promise<void>((listening) => mirror.listen(0, '127.0.0.1', listening));
  Object.assign(home.env, {
    MEMORA_MODELS: join(home.root, 'models'),
    HF_ENDPOINT: `http://127.0.0.1:${(mirror.address() as any).port}`,
    no_proxy: '127.0.0.1',
  });

  const agent = await home.agent();
  expect(await agent.call('memory_absorb', { facts: [REDIS, MOVED] })).toMatchObject({
    created: 2,
    warning: expect.stringContaining('Not judged yet'),
  });
  expect(await agent.call('memory_hybrid_search', { query: 'postgres' })).toMatchObject({
    results: [{ memory: { id: 2 } }],
    warning: expect.stringContaining('Keyword search only'),
  });
  expect(await agent.call('memory_stats', {})).toMatchObject({ ready: false, pending: 2 });
  expect((await home.run(['doctor'])).stdout).toMatch(/FAIL {2}Models.*503.*HF_ENDPOINT/);

  online = true;
  await agent.settle();
  await expectRecall(agent);
  mirror.close();
});

test('without a browser of its own, the hub opens the default one, or gives the link', async ({
  home,
  launch,
}) => {
  test.skip(process.platform !== 'linux', 'stands in for xdg-open');
  const bin = join(home.root, 'bin');
  const opened = join(home.root, 'opened');
  mkdirSync(bin);
  Object.assign(home.env, {
    MEMORA_BROWSER: join(home.root, 'no-such-browser'),
    PATH: bin,
    DISPLAY: ':0',
  });
  const failure = await (await home.agent()).call('memory_list', {}).catch((error) => error);
  expect(failure).toMatchObject({
    code: 'no_engine',
    message: expect.stringMatching(/no-such-browser.*#pair=\w+$/),
  });
  const remote = await home.run(['open'], { DISPLAY: '', WAYLAND_DISPLAY: '', BROWSER: 'lynx' });
  expect(remote.stdout).toMatch(/#pair=\w+\n.*ssh -L/);
  await home.stop();

  writeFileSync(join(bin, 'xdg-open'), `#!/bin/sh\necho "$1" > '${opened}'\n`, { mode: 0o755 });
  const page = await (await launch()).newPage();
  const answer = (await home.agent()).call('memory_create', {
    content: 'Served by the default browser',
  });
  await expect.poll(() => existsSync(opened) && readFileSync(opened, 'utf8')).toContain('#pair=');
  await page.goto(readFileSync(opened, 'utf8'));
  expect((await answer).memory.id).toBe(1);
});

test('a browser that will not start is named', async ({ home }) => {
  test.skip(process.platform !== 'linux', 'needs a shell script');
  const broken = join(home.root, 'broken');
  writeFileSync(broken, '#!/bin/sh\necho "missing libfoo" >&2\nexit 3\n', { mode: 0o755 });
  const agent = await home.agent({ MEMORA_BROWSER: broken, PATH: home.root });
  await expect(agent.call('memory_list', {})).rejects.toMatchObject({
    code: 'no_engine',
    message: expect.stringContaining('exited with 3'),
  });
});

test('a browser that will not start is passed over, and not tried again', async ({ home }) => {
  test.skip(process.platform !== 'linux', 'needs shell scripts');
  const [bin, tried] = [join(home.root, 'bin'), join(home.root, 'tried')];
  mkdirSync(bin);
  writeFileSync(join(bin, 'chromium-headless-shell'), `#!/bin/sh\necho >> '${tried}'\nexit 3\n`, {
    mode: 0o755,
  });
  symlinkSync(findBrowser(home.env.MEMORA_BROWSER)!, join(bin, 'chrome'));
  // Twice on the home's profile, and once on an empty one.
  const TRIES = '\n\n\n';
  const env = { MEMORA_BROWSER: '', PATH: `${bin}:${process.env.PATH}` };

  await (await home.agent(env)).call('memory_create', { content: 'Served by whichever starts' });
  expect(readFileSync(tried, 'utf8')).toBe(TRIES);
  await home.stop();
  expect((await (await home.agent(env)).call('memory_list', {})).count).toBe(1);
  expect(readFileSync(tried, 'utf8')).toBe(TRIES);
});

test('a tab whose quota is spent says so, and the headless browser takes the write', async ({
  home,
  openTab,
}) => {
  const page = await openTab();
  const agent = await home.agent();
  await agent.call('memory_create', { content: 'Within the quota' });
  const devtools = await page.context().newCDPSession(page);
  await devtools.send('Storage.overrideQuotaForOrigin', { origin: home.url, quotaSize: 1 });

  // The browser hands out space in advance, so the write must be larger than what is left of that.
  const entries = Array.from({ length: 100 }, (_, n) => ({
    content: `${n} ${'-'.repeat(49_000)}`,
  }));
  expect((await agent.call('memory_create_batch', { entries })).count).toBe(100);
  await expectEngine(home, 'headless');
  await expect(page.getByRole('alert').filter({ hasText: 'quota' })).toBeVisible();
  expect((await agent.call('memory_stats', {})).total_memories).toBe(101);
});

test('a window without OPFS says so, and agents are still served', async ({ home, launch }) => {
  const page = await (await launch()).newPage();
  await page.addInitScript(() => {
    StorageManager.prototype.getDirectory = () =>
      Promise.reject(new DOMException('denied', 'SecurityError'));
  });
  await page.goto(await home.link());
  await expect(page.getByRole('alert').filter({ hasText: 'private browsing' })).toBeVisible();
  expect(
    (await (await home.agent()).call('memory_create', { content: 'Still served' })).memory.id,
  ).toBe(1);
});
