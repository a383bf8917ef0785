import { spawn } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { freePort, type Agent, type Home } from '../../bench/home';
import { isProgram } from '../../bridge/browser/find';
import { killGroup } from '../../bridge/processes';
import { expect, expectEngine, test } from '../support/fixtures';
import { pageText } from './inspector';
import { BROWSERS, drive, onPath } from './webdriver';

const named = (tag: string, name: string) => `//${tag}[normalize-space()="${name}"]`;

/** The store holds one memory, which says where sessions are stored. */
async function expectModelsInTab(home: Home, agent: Agent) {
  await agent.settle();
  const found = await agent.call('memory_semantic_search', { query: 'where do logins live' });
  expect(found).toMatchObject({ results: [{ memory: { id: 1 } }] });
  expect(found.warning).toBeUndefined();

  await agent.call('memory_create', { content: 'The API listens on port 8080.' });
  const { decisions } = await agent.call('memory_absorb', {
    facts: ['The API now listens on port 9090 instead of 8080.'],
  });
  expect(decisions).toMatchObject([{ action: 'superseded' }]);
  expect((await home.status()).engine?.kind).toBe('tab');
}

async function expectServedHeadless(home: Home) {
  await (await home.agent()).call('memory_create', { content: 'Sessions are stored in Redis' });
  expect((await home.status()).engine?.kind).toBe('headless');
}

for (const name of ['Firefox', 'WebKitGTK'] as const)
  test(`the app in ${name} stores, searches, judges and hands over, or says why not`, async ({
    home,
  }, info) => {
    const missing = BROWSERS[name].needs.filter((program) => !onPath(program));
    test.skip(missing.length > 0, `needs ${missing.join(' and ')}`);
    const browser = await drive(name, home.root);
    try {
      await browser.goto(await home.link());
      const hasOpfs = await browser.run(
        '(async () => Boolean(await navigator.storage.getDirectory()))().catch(() => false)',
      );
      if (!hasOpfs && name === 'WebKitGTK') {
        info.annotations.push({ type: 'note', description: 'it has no OPFS, which the app says' });
        await browser.shows('has no file storage');
        return await expectServedHeadless(home);
      }
      await expectEngine(home, 'tab');

      await browser.click('//button[contains(., "New memory") or @aria-label="New memory"]');
      await browser.type('//textarea', 'Sessions are stored in Redis');
      await browser.click(named('button', 'Save'));
      const agent = await home.agent();
      await expect
        .poll(async () => (await agent.call('memory_list', { project: '*' })).count)
        .toBe(1);
      await expectModelsInTab(home, agent);
      await browser.shows('port 9090');

      await browser.click('//nav//a[contains(., "Graph")]');
      await expect
        .poll(() => browser.run('document.querySelectorAll("canvas").length'))
        .toBeGreaterThan(0);
      writeFileSync(info.outputPath('graph.png'), await browser.screenshot());

      const first = await browser.send('/window');
      const second = await browser.newTab();
      await browser.goto(home.url);
      await browser.shows('Redis');
      await browser.send('/window', { handle: first });
      await browser.send('/window', undefined, 'DELETE');
      await browser.send('/window', { handle: second });
      await agent.call('memory_create', { content: 'Written after the hand-over' });
      await browser.shows('after the hand-over');

      // Without the hub, the page comes from the service worker and the memories from OPFS.
      await browser.run('navigator.serviceWorker.ready.then(() => true)');
      await home.stop();
      await browser.goto(`${home.url}/?again`);
      await browser.shows('after the hand-over');
    } finally {
      await browser.screenshot().then(
        (png) => writeFileSync(info.outputPath('end.png'), png),
        () => {},
      );
      await browser.quit();
    }
  });

// Up to version 2.50, its access handles only throw NotSupportedError.
test('WebKitGTK with OPFS switched on says what it lacks', async ({ home }) => {
  const binary = ['x86_64', 'aarch64']
    .map((cpu) => `/usr/lib/${cpu}-linux-gnu/webkit2gtk-4.1/MiniBrowser`)
    .find(isProgram);
  test.skip(!binary || !onPath('xvfb-run'), 'needs MiniBrowser and xvfb-run');
  const port = await freePort();
  const args = ['--features=+AccessHandle,+FileSystem,+StorageAPI', await home.link()];
  const env = {
    HOME: home.root,
    TMPDIR: home.root,
    WEBKIT_INSPECTOR_HTTP_SERVER: `127.0.0.1:${port}`,
  };
  const browser = spawn('xvfb-run', ['--auto-servernum', binary!, ...args], {
    env: { ...process.env, ...env },
    stdio: 'ignore',
    detached: true,
  });
  try {
    await expect.poll(() => pageText(port).catch(String)).toContain('has no access handles');
    await expectServedHeadless(home);
  } finally {
    killGroup(browser.pid!);
  }
});
