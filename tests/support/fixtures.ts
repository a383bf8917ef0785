import { join } from 'node:path';
import { chromium, expect, test as base, type BrowserContext, type Page } from '@playwright/test';
import { Home } from '../../bench/home';
import { findBrowser } from '../../bridge/browser/find';

export { expect };

interface Fixtures {
  home: Home;
  /** The user's browser, on a profile that lasts for the test. Launch it again to restart it. */
  launch: (profile?: string) => Promise<BrowserContext>;
  /** Opens a paired tab, and waits until it serves the agents. */
  openTab: (profile?: string) => Promise<Page>;
}

export const test = base.extend<Fixtures>({
  home: async ({}, use) => {
    const home = await Home.create();
    await use(home);
    await home.remove();
  },

  launch: async ({ home }, use) => {
    const contexts: BrowserContext[] = [];
    await use(async (profile = 'user') => {
      const context = await chromium.launchPersistentContext(join(home.root, profile), {
        executablePath: findBrowser(process.env.MEMORA_BROWSER),
        args: [
          '--disable-gpu',
          '--disable-quic',
          '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1',
        ],
      });
      contexts.push(context);
      return context;
    });
    await Promise.all(contexts.map((context) => context.close().catch(() => {})));
  },

  openTab: async ({ home, launch }, use) => {
    await use(async (profile) => {
      const page = await (await launch(profile)).newPage();
      await page.goto(await home.link());
      await expectEngine(home, 'tab');
      return page;
    });
  },
});

export async function expectEngine(home: Home, kind: 'tab' | 'headless') {
  await expect.poll(async () => (await home.status()).engine?.kind).toBe(kind);
}
