/** Makes sure that the tests have a browser: an installed one, Debian's Chromium, or Playwright's. */
import { execSync } from 'node:child_process';

import { findBrowser, whyNoBrowser } from '../bridge/browser/find';
import { readIfThere } from '../bridge/files';

const named = process.env.MEMORA_BROWSER;
const run = (command: string): unknown => execSync(command, { stdio: 'inherit' });

if (!findBrowser(named)) {
  if (named) throw new Error(whyNoBrowser(named));
  if (/^ID=debian$/m.test(readIfThere('/etc/os-release') ?? '') && process.getuid?.() === 0) {
    run('apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq chromium');
  } else run('npx playwright install chromium --no-shell');
}
