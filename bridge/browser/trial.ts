import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { deleteProfile, HeadlessBrowser } from './headless';

const TRIAL_MS = 15_000;

/** Whether a browser opens a page on an empty profile. If so, it was the home's profile that stopped it. */
export async function startsAfresh(
  executable: string,
  home: string,
  url: string,
): Promise<boolean> {
  const scratch = join(home, 'browser-trial');
  const browser = new HeadlessBrowser(executable, scratch, url);
  try {
    return await Promise.race([
      browser.opened.then(() => true),
      browser.ended.then(() => false),
      sleep(TRIAL_MS, false, { ref: false }),
    ]);
  } finally {
    browser.kill();
    await browser.ended;
    deleteProfile(scratch);
    rmSync(scratch, { recursive: true, force: true });
  }
}
