import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { deleteProfile, HeadlessBrowser } from './headless';

const TRIAL_MS = 15_000;

const scratchIn = (home: string): string => join(home, 'browser-trial');

/** A browser that keeps its storage in memory, and leaves the home's profile alone. */
export function startApart(executable: string, home: string, url: string): HeadlessBrowser {
  return new HeadlessBrowser(executable, scratchIn(home), url, true);
}

/** Whether a browser opens a page on an empty profile. If so, it was the home's profile that stopped it. */
export async function startsAfresh(
  executable: string,
  home: string,
  url: string,
): Promise<boolean> {
  clearScratch(home);
  const browser = new HeadlessBrowser(executable, scratchIn(home), url);
  try {
    return await Promise.race([
      browser.opened.then(() => true),
      browser.ended.then(() => false),
      sleep(TRIAL_MS, false, { ref: false }),
    ]);
  } finally {
    browser.kill();
    await browser.ended;
    clearScratch(home);
  }
}

export function clearScratch(home: string): void {
  deleteProfile(scratchIn(home));
  rmSync(scratchIn(home), { recursive: true, force: true });
}
