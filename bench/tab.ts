/** The app in a real browser, paired with a home. */
import { join } from 'node:path';
import { chromium, type Page } from '@playwright/test';
import { findBrowser } from '../bridge/browser/find';
import type { Home } from './home';

export const LIST = '[aria-label=Memories] li';

export class Tab {
  private constructor(
    private readonly home: Home,
    readonly page: Page,
  ) {}

  static async open(home: Home): Promise<Tab> {
    const browser = await chromium.launchPersistentContext(join(home.root, 'user'), {
      executablePath: findBrowser(process.env.MEMORA_BROWSER),
      viewport: { width: 1440, height: 900 },
    });
    const tab = new Tab(home, await browser.newPage());
    await tab.page.goto(await home.link());
    await tab.untilServing();
    return tab;
  }

  async untilServing(): Promise<void> {
    while ((await this.home.status()).engine?.kind !== 'tab') await this.page.waitForTimeout(200);
  }

  /** Runs `start` in the page. Gives the time from it, or from the page's load, to the frame with `selector`. */
  timeTo(selector: string, start?: string): Promise<number> {
    return this.page.evaluate(`(async () => {
      const from = ${start ? 'performance.now()' : 0};
      ${start ?? ''};
      while (!document.querySelector(${JSON.stringify(selector)})) {
        if (performance.now() - from > 60000) throw new Error('It never appeared.');
        await new Promise(requestAnimationFrame);
      }
      await new Promise(requestAnimationFrame);
      return performance.now() - from;
    })()`);
  }

  async load(path: string, selector: string): Promise<number> {
    await this.page.goto('about:blank');
    await this.page.goto(this.home.url + path, { waitUntil: 'commit' });
    return this.timeTo(selector);
  }

  /** Gives the time to its hits, or to "No match". */
  search(typed: string): Promise<number> {
    const query = JSON.stringify(typed);
    return this.timeTo(
      `[data-query=${query}]`,
      `Object.assign(document.querySelector('[data-search]'), { value: ${query} })
         .dispatchEvent(new Event('input', { bubbles: true }))`,
    );
  }

  close(): Promise<void> {
    return this.page.context().close();
  }
}
