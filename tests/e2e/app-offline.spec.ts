import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import sirv from 'sirv';
import { modelFilePath } from '../../bridge/hub/downloads';
import { listAppFiles } from '../../scripts/list-app-files';
import { DEFAULT_EMBEDDER, pathOf, specOf } from '../../src/lib/shared/catalog';
import { FILE_LIST_PATH } from '../../src/lib/shared/file-list';
import { button, expectCached, openView, rows, write } from '../support/app';
import { expect, expectEngine, test } from '../support/fixtures';
import { textsById } from '../support/store';

const NEXT_BUILD = 'f'.repeat(16);

/** A copy of this build under another id. Its files keep their names, which makes mixing easy. */
function nextBuild(root: string) {
  const dist = join(root, 'next', 'dist');
  cpSync('dist', dist, { recursive: true });
  cpSync('package.json', join(dist, '..', 'package.json'));
  const { id } = JSON.parse(readFileSync('dist/build.json', 'utf8'));
  for (const name of readdirSync(dist, { recursive: true, encoding: 'utf8' })) {
    const path = join(dist, name);
    if (/\.(js|json|html)$/.test(name))
      writeFileSync(path, readFileSync(path, 'utf8').replaceAll(id, NEXT_BUILD));
  }
  rmSync(join(dist, 'app', FILE_LIST_PATH));
  listAppFiles(join(dist, 'app'), NEXT_BUILD);
  return dist;
}

test('the app works without hub or network, and then follows the hub to a new build', async ({
  home,
  launch,
}) => {
  const link = await home.link();
  const browser = await launch();
  const page = await browser.newPage();
  await page.goto(home.url);
  await expect(page.getByRole('alert')).toContainText('memora open');
  await expect(page.getByText('No memories yet')).toBeHidden();

  await page.goto(link);
  await write(page, 'Sessions are stored in Redis');
  await write(page, 'Mira drinks green tea');
  await expectCached(page);
  const devtools = await browser.newCDPSession(page);
  expect(await devtools.send('Page.getInstallabilityErrors')).toEqual({ installabilityErrors: [] });
  await home.stop();
  await browser.close();

  const restarted = await launch();
  await restarted.setOffline(true);
  const app = await restarted.newPage();
  await app.goto(`${home.url}/?q=where+do+logins+live`);
  await expect(rows(app).first()).toContainText('Redis');
  await expect(app.getByText('Keyword search only')).toBeHidden();
  await expect(app.getByRole('alert')).toContainText('The hub is not running');
  await write(app, 'Written while the hub was down');
  await openView(app, 'Graph');
  await expect(app.getByRole('img', { name: 'Graph of 3 memories' })).toBeVisible();

  await restarted.setOffline(false);
  home.entry = join(nextBuild(home.root), 'bridge', 'memora.js');
  await home.link();
  await expect(app.locator('meta[name=memora-build]')).toHaveAttribute('content', NEXT_BUILD);
  await expectEngine(home, 'tab');
  expect(Object.values(await textsById(home))).toContain('Written while the hub was down');
  expect(await app.evaluate(() => caches.keys())).toEqual([
    'memora-models',
    `memora-app-${NEXT_BUILD}`,
  ]);
});

test('on a static host it is a device of its own, which asks before it fetches the judge', async ({
  home,
  launch,
}) => {
  let serve = sirv('dist/app', { single: true });
  const server = createServer((...exchange) => serve(...exchange)).listen(home.port, '127.0.0.1');
  const browser = await launch();
  const embedder = specOf(DEFAULT_EMBEDDER)!;
  const fetched: string[] = [];
  // It stands in for Hugging Face, with the embedder's real files and rubbish for any other.
  await browser.route('https://huggingface.co/**', (route) => {
    const url = route.request().url();
    const file = embedder.files.find((candidate) => url.endsWith(pathOf(embedder, candidate)));
    fetched.push(url);
    return route.fulfill({
      body: file ? readFileSync(modelFilePath(home.env.MEMORA_MODELS!, embedder, file)) : 'rubbish',
      headers: { 'access-control-allow-origin': '*' },
    });
  });

  try {
    const page = await browser.newPage();
    await page.goto(home.url);
    await expect(page.getByText('runs without a bridge')).toBeVisible();
    await button(page, 'Try sample data').click();
    await expect(page.getByText('The sample is in.')).toBeVisible();
    await expectCached(page);
    expect(fetched.filter((url) => !url.includes(embedder.repo))).toEqual([]);
    await page.getByRole('button', { name: /^Download it/ }).click();
    await expect(page.getByRole('alert')).toContainText('does not have its pinned checksum');

    const build = page.locator('meta[name=memora-build]');
    serve = sirv(join(nextBuild(home.root), 'app'), { single: true });
    await page.reload();
    await expect(page.getByText('A new version of Memora is ready')).toBeVisible();
    await expect(build).not.toHaveAttribute('content', NEXT_BUILD);
    // A request that never ends keeps the browser from retiring the old service worker.
    const next = serve;
    const busy = await browser.newPage();
    await busy.goto(home.url);
    await expect(busy.getByText('A new version of Memora is ready')).toBeVisible();
    await new Promise<void>((asked) => {
      serve = (request, response) => (request.url === '/slow' ? asked() : next(request, response));
      void busy.evaluate(() => void fetch('/slow'));
    });
    await button(page, 'Reload').click();
    await expect(build).toHaveAttribute('content', NEXT_BUILD);
    await expect(busy.locator('meta[name=memora-build]')).toHaveAttribute('content', NEXT_BUILD);
    await busy.close();

    server.close().closeAllConnections();
    await browser.unrouteAll();
    await page.goto(`${home.url}/?q=how+often+is+data+saved+for+recovery`);
    await expect(rows(page).first()).toContainText('backed up every night');
    await expect(page.getByText('Keyword search only')).toBeHidden();
    expect(await page.evaluate(() => crossOriginIsolated)).toBe(true);
  } finally {
    server.close().closeAllConnections();
  }
});
