import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterEach, beforeEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { BrowserChoice } from '../../../bridge/browser/choice';
import { findBrowsers } from '../../../bridge/browser/find';
import {
  deleteProfile,
  hasProfile,
  HeadlessBrowser,
  profileDir,
} from '../../../bridge/browser/headless';
import { SHA256 } from '../../../bridge/browser/pinned-shell';
import { readConfig, type Config } from '../../../bridge/config';
import { browserShortage, offerBrowser } from '../../../bridge/setup/browser';

let root: string;
let config: Config;
beforeEach(() => {
  root = mkdtempSync(join(tmpdir(), 'memora-browser-'));
  config = readConfig({ MEMORA_HOME: join(root, 'home'), MEMORA_MODELS: join(root, 'models') });
  mkdirSync(config.home);
});
afterEach(() => {
  vi.unstubAllEnvs();
  vi.useRealTimers();
  vi.restoreAllMocks();
  process.exitCode = undefined;
  rmSync(root, { recursive: true });
});

function write(path: string, content = '') {
  mkdirSync(dirname(join(root, path)), { recursive: true });
  writeFileSync(join(root, path), content, { mode: 0o755 });
  return join(root, path);
}

describe('the choice of a browser', () => {
  const [SHELL, CHROME, EDGE] = ['/bin/chromium-headless-shell', '/bin/chrome', '/bin/edge'];
  const choice = (whole = true) =>
    new BrowserChoice(
      config,
      () => whole,
      () => [SHELL, CHROME, EDGE],
    );

  test('goes on to the next, and comes back to one that failed after a week', () => {
    const first = choice();
    expect(first.failed(SHELL, 'No sandbox.')).toBeUndefined();
    expect(first.candidates()).toEqual([CHROME, EDGE]);
    first.worked(CHROME);
    expect(choice().candidates()).toEqual([CHROME, EDGE, SHELL]);
    vi.setSystemTime(Date.now() + 8 * 24 * 3_600_000);
    expect(choice().candidates()).toEqual([SHELL, CHROME, EDGE]);
  });

  test('names every cause when all fail, and holds that against none', () => {
    const all = choice();
    expect([SHELL, CHROME, EDGE].map((path, place) => all.failed(path, `${place}.`)).at(-1)).toBe(
      '0. 1. 2.',
    );
    expect(all.candidates()).toEqual([SHELL, CHROME, EDGE]);
  });

  test('leaves a profile to the browser that wrote it, while the journal is not whole', () => {
    write('home/browser/Default/file');
    expect(choice(false).candidates()[0]).toBe(CHROME);
    choice().worked(EDGE);
    expect(choice(false).candidates()).toEqual([EDGE, SHELL, CHROME]);
    expect(choice(true).candidates()[0]).toBe(SHELL);
    expect([EDGE, CHROME].map((path) => choice(false).endangersProfile(path))).toEqual([
      false,
      true,
    ]);
  });

  test('is wanting without one, and on macOS with only the user’s own', () => {
    const app = (name: string) => `/Applications/${name}.app/Contents/MacOS/${name}`;
    expect(browserShortage([])).toContain('No browser');
    expect(browserShortage([app('Google Chrome')])).toContain('macOS');
    expect(browserShortage([app('Google Chrome for Testing'), app('Chromium')])).toBeUndefined();
    expect(browserShortage([CHROME])).toBeUndefined();
  });
});

describe.skipIf(process.platform !== 'linux')('on Linux', () => {
  const own = (env = {}) => findBrowsers(config, env).filter((path) => path.startsWith(root));

  test('shells come first, and each program once', () => {
    const paths = [
      'bin/chrome-headless-shell',
      'models/browser/chrome-headless-shell',
      'bin/google-chrome-stable',
    ].map((path) => write(path));
    symlinkSync(paths[2], join(root, 'bin/google-chrome'));
    const env = { PATH: join(root, 'bin') };
    expect(own(env)).toEqual(paths);
    expect(findBrowsers({ ...config, browser: 'google-chrome' }, env)).toHaveLength(1);
  });

  test('a Snap gets the profile in its own folder, where a purge reaches it', async () => {
    vi.stubEnv('HOME', root);
    write('home/browser/Default/file', 'memories');
    const snap = write('snap/bin/chromium', `#!/bin/sh\necho "$@" > '${root}/flags'\n`);
    await new HeadlessBrowser(snap, config.home, 'about:blank').ended;

    const profile = profileDir(config.home);
    expect(dirname(profile)).toBe(join(root, 'snap/chromium/common'));
    expect(readFileSync(join(root, 'flags'), 'utf8').split(/\s/)).toEqual(
      expect.arrayContaining([
        `--user-data-dir=${profile}`,
        '--do-not-de-elevate',
        '--edge-skip-compat-layer-relaunch',
      ]),
    );
    expect(readFileSync(join(profile, 'Default/file'), 'utf8')).toBe('memories');
    deleteProfile(config.home);
    expect([existsSync(profile), hasProfile(config.home)]).toEqual([false, false]);
  });

  describe.skipIf(process.arch !== 'x64')('set-up’s download', () => {
    /** Serves an archive of Google's layout, with a script for a browser. Git makes the zip. */
    async function mirror(script: string, mangle = (zip: Buffer): Buffer | undefined => zip) {
      write('source/chrome-headless-shell-linux64/chrome-headless-shell', `#!/bin/sh\n${script}\n`);
      const git = (...args: string[]) => execFileSync('git', args, { cwd: join(root, 'source') });
      git('init', '-q');
      git('add', '.');
      const whole = git('archive', '--format=zip', String(git('write-tree')).trim());
      SHA256.linux = createHash('sha256').update(whole).digest('hex');
      const zip = mangle(whole);
      const asked: string[] = [];
      const server = createServer((request, response) => {
        asked.push(request.url!);
        response.writeHead(zip ? 200 : 404).end(zip);
      });
      await new Promise<void>((listening) => server.listen(0, '127.0.0.1', listening));
      onTestFinished(() => void server.close());
      vi.stubEnv('MEMORA_BROWSER_MIRROR', `http://127.0.0.1:${(server.address() as any).port}/`);
      for (const name of ['no_proxy', 'NO_PROXY']) vi.stubEnv(name, '*');
      vi.spyOn(console, 'log').mockImplementation(() => {});
      return { asked, errors: vi.spyOn(console, 'error').mockImplementation(() => {}) };
    }

    test('is pinned, and found afterwards. A dry run fetches nothing', async () => {
      const { asked } = await mirror('echo 160');
      await offerBrowser(config, { browser: true, 'dry-run': true });
      expect(asked).toEqual([]);
      await offerBrowser(config, { browser: true });
      expect(asked).toEqual([expect.stringMatching(/^\/[\d.]+\/linux64\/.*\.zip$/)]);
      expect(String(execFileSync(own()[0]))).toBe('160\n');
      expect(readdirSync(config.models)).toEqual(['browser']);
    });

    test.each([
      ['is missing', '', () => undefined, '404'],
      ['is cut short', '', (zip) => zip.subarray(0, 99), 'checksum'],
      ['is another', '', (zip) => Buffer.concat([zip, Buffer.from('!')]), 'checksum'],
      ['does not run', 'echo "no libnss3.so" >&2; exit 127', undefined, 'libnss3'],
    ])('leaves the earlier one if it %s', async (_, script, mangle, said) => {
      const earlier = write('models/browser/chrome-headless-shell', 'earlier');
      const { errors } = await mirror(script, mangle);
      await offerBrowser(config, { browser: true });
      expect(errors).toHaveBeenCalledWith(expect.stringContaining(said));
      expect(process.exitCode).toBe(1);
      expect(readFileSync(earlier, 'utf8')).toBe('earlier');
      expect(readdirSync(config.models)).toEqual(['browser']);
    });
  });
});
