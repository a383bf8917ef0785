/** How soon the memory is there again when a tab or the browser's profile goes. */
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { chromium } from '@playwright/test';
import { findBrowser } from '../bridge/browser/find';
import { fill, search } from './corpus';
import { Home } from './home';
import { report, timed } from './report';

const MEMORIES = Number(process.argv[2] ?? 10_000);

const home = await Home.create();

/** From the moment that a serving tab goes, with no headless browser running, to the next answer. */
async function handover(how: 'closes' | 'freezes'): Promise<number> {
  await home.stop();
  const agent = await home.agent();
  const browser = await chromium.launchPersistentContext(join(home.root, 'user'), {
    executablePath: findBrowser(process.env.MEMORA_BROWSER),
  });
  const page = await browser.newPage();
  await page.goto(await home.link());
  while ((await home.status()).engine?.kind !== 'tab') await sleep(200);
  await search(agent);
  await sleep(3_000);
  const devtools = await browser.newCDPSession(page);
  await devtools.send('Debugger.enable');
  if (how === 'closes') await page.close();
  else {
    const paused = new Promise((resolve) => devtools.once('Debugger.paused', resolve));
    page.evaluate('debugger').catch(() => undefined);
    await paused;
  }
  const time = await timed(() => search(agent));
  await browser.close();
  return time;
}

try {
  await fill(await home.agent(), MEMORIES);
  await report('Handover when the tab closes', 3, () => handover('closes'));
  await report('Handover when the tab freezes unannounced', 3, () => handover('freezes'));
  await report('First search after the profile is deleted', 3, async () => {
    await home.stop();
    rmSync(join(home.dir, 'browser'), { recursive: true });
    return timed(async () => search(await home.agent()));
  });
} finally {
  await home.remove();
}
