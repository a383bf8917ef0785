/** Chrome for Testing's headless shell, for a machine that has no fitting browser. */
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Browser, detectBrowserPlatform, install } from '@puppeteer/browsers';
import { rename } from '../files';
import { sha256Of } from '../hub/fetch-file';
import { fetchedShell } from './find';
import { SHA256, VERSION } from './pinned-shell';

/** It takes its place only once it is unpacked whole and has run. Gives the program's path. */
export async function fetchShell(
  models: string,
  onProgress: (bytes: number, total: number) => void,
): Promise<string> {
  const expected = SHA256[detectBrowserPlatform() ?? ''];
  if (!expected || (process.platform === 'linux' && process.arch !== 'x64'))
    throw new Error('it is not offered for this processor. Install your system’s Chromium');
  mkdirSync(models, { recursive: true });
  const draft = mkdtempSync(join(models, 'browser-draft-'));
  try {
    const options = {
      browser: Browser.CHROMEHEADLESSSHELL,
      buildId: VERSION,
      cacheDir: draft,
      baseUrl: process.env.MEMORA_BROWSER_MIRROR?.replace(/\/+$/, '') || undefined,
      downloadProgressCallback: onProgress,
    };
    if ((await sha256Of(await install({ ...options, unpack: false }))) !== expected)
      throw new Error('the download has the wrong checksum');
    // This unpacks the archive that is there.
    const { executablePath } = await install(options);
    // On Linux it needs libraries of the system, and the error names the first that is missing.
    if (process.platform !== 'win32')
      execFileSync(executablePath, ['--version'], { stdio: 'pipe', timeout: 60_000 });
    const program = fetchedShell(models);
    rmSync(dirname(program), { recursive: true, force: true });
    rename(dirname(executablePath), dirname(program));
    return program;
  } finally {
    rmSync(draft, { recursive: true, force: true });
  }
}
