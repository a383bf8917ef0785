import { messageOf } from '../../src/lib/shared/errors';
import { findBrowsers, isUsersApp } from '../browser/find';
import type { Config } from '../config';
import { confirm, type Flags } from '../terminal';
import { withProgress } from '../transfer/progress';
import { launchOf } from './launch';

const megabytes = (bytes: number): number => Math.round(bytes / 1e6);

/** Why this machine would do better with a browser of Memora's own. */
export function browserShortage(browsers: string[]): string | undefined {
  if (browsers.length === 0) return 'No browser was found that Memora can run in the background.';
  if (!browsers.every(isUsersApp)) return undefined;
  return 'Memora would run your own browser in the background, and macOS may then send your links and Dock clicks to it.';
}

/** `--browser` fetches the headless shell in any case. Otherwise it takes a reason, and consent. */
export async function offerBrowser(config: Config, flags: Flags): Promise<void> {
  const reason = config.browser ? undefined : browserShortage(findBrowsers(config));
  if (flags.remove || !(reason || flags.browser)) return;
  const what = 'Chrome’s headless shell from Google, about 100 MB';
  if (reason) console.log(reason);
  if (flags['dry-run']) return console.log(`Set-up would offer to fetch ${what}.`);
  const agreed =
    flags.browser ||
    (!flags['no-models'] &&
      (flags.yes || (process.stdin.isTTY && (await confirm(`Fetch ${what}?`)))));
  if (!agreed) return console.log(`\`memora setup --browser\` fetches ${what}.`);
  // Set-up names a browser that only the PATH leads to, and a named one is the only choice.
  const isNamed = 'MEMORA_BROWSER' in launchOf(config).env;
  try {
    const { fetchShell } = await import('../browser/fetch-shell');
    const program = await withProgress('Fetching the browser, in MB', (onProgress) =>
      fetchShell(config.models, (bytes, total) => onProgress(megabytes(bytes), megabytes(total))),
    );
    console.log(
      isNamed
        ? `Fetched ${program}. ${config.browser ? 'Unset MEMORA_BROWSER and run' : 'Run'} \`memora setup\` again to use it.`
        : `Fetched ${program}, which is used from the next start of the headless browser.`,
    );
  } catch (error) {
    const cause = messageOf(error)
      .replace(/\s+/g, ' ')
      .replace(/[. ]*$/, '');
    console.error(`The browser was not fetched: ${cause}. \`memora setup --browser\` tries again.`);
    process.exitCode = 1;
  }
}
