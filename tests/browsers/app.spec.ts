import { spawn } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import type { Agent, Home } from '../../bench/home';
import { isProgram } from '../../bridge/browser/find';
import { killGroup } from '../../bridge/processes';
import { expect, expectEngine, test } from '../support/fixtures';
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

for (const name of ['Firefox', 'WebKitGTK'] as const)
  test(`the app in ${name} stores, searches, judges and hands over`, async ({ home }, info) => {
    const missing = BROWSERS[name].needs.filter((program) => !onPath(program));
    test.skip(missing.length > 0, `needs ${missing.join(' and ')}`);
    const browser = await drive(name, home.root);
    try {
      await browser.goto(await home.link());
      const hasOpfs = await browser.run(
        '(async () => Boolean(await navigator.storage.getDirectory()))().catch(() => false)',
      );
      if (!hasOpfs) await browser.shows('has no file storage');
      test.skip(!hasOpfs, `this ${name} has no OPFS, which the app says`);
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

// Its OPFS is off by default, and a driven window is private. So this one is watched from outside.
test('WebKitGTK with OPFS switched on serves the agents', async ({ home }) => {
  const program = ['x86_64', 'aarch64']
    .map((cpu) => `/usr/lib/${cpu}-linux-gnu/webkit2gtk-4.1/MiniBrowser`)
    .find(isProgram);
  test.skip(!program || !onPath('xvfb-run'), 'needs MiniBrowser and xvfb-run');
  const features = '--features=+AccessHandle,+FileSystem,+StorageAPI,+StorageAPIEstimate';
  const browser = spawn('xvfb-run', ['--auto-servernum', program!, features, await home.link()], {
    env: { ...process.env, HOME: home.root, TMPDIR: home.root },
    stdio: 'ignore',
    detached: true,
  });
  try {
    await expectEngine(home, 'tab');
    const agent = await home.agent();
    await agent.call('memory_create', { content: 'Sessions are stored in Redis' });
    await expectModelsInTab(home, agent);
  } finally {
    killGroup(browser.pid!);
  }
});
