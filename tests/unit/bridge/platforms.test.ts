import { mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { hasScreen, openDefaultBrowser } from '../../../bridge/browser/open-default';
import { readConfig } from '../../../bridge/config';
import { homeAdvice, otherHomes, windowsFolders } from '../../../bridge/default-folders';
import { rename } from '../../../bridge/files';
import { whyNotStarted } from '../../../bridge/hub/run';

vi.mock('node:fs', async (original) => {
  const fs = await original<typeof import('node:fs')>();
  return { ...fs, renameSync: vi.fn(fs.renameSync) };
});

let root: string;
beforeEach(() => void (root = mkdtempSync(join(tmpdir(), 'memora-platforms-'))));
afterEach(() => rmSync(root, { recursive: true }));

function write(path: string, content = '') {
  mkdirSync(dirname(join(root, path)), { recursive: true });
  writeFileSync(join(root, path), content, { mode: 0o755 });
  return join(root, path);
}

test('on Windows a new home is outside AppData, and one that is there stays in use', () => {
  expect(windowsFolders(root)).toEqual({
    home: join(root, '.memora-pwa'),
    models: join(root, '.cache/memora-pwa/models'),
  });
  write('AppData/Local/Packages/Another_1/LocalCache/Local/other');
  // An empty folder must not hide the memories.
  mkdirSync(join(root, '.memora-pwa'));
  for (const home of [
    'AppData/Local/Packages/Claude_pzs8sxrjxfjjc/LocalCache/Local/memora-pwa/Data',
    'AppData/Local/memora-pwa/Data',
    '.memora-pwa',
  ]) {
    write(`${home}/token`);
    expect(windowsFolders(root).home).toBe(join(root, home));
  }
  const local = join(root, 'AppData/Local');
  expect(otherHomes(join(root, '.memora-pwa'), local)).toEqual([]);
  const apart = dirname(write('AppData/Local/memora-pwa/Data/token', 'another'));
  expect(otherHomes(join(root, '.memora-pwa'), local)).toEqual([apart]);
  const models = dirname(write('AppData/Local/memora-pwa/Cache/models/file'));
  expect(windowsFolders(root).models).toBe(models);
  expect(homeAdvice('C:\\Users\\me\\AppData\\Local\\memora-pwa\\Data')).toContain('.memora-pwa');
  expect(homeAdvice('C:\\Users\\me\\.memora-pwa')).toBeUndefined();
});

test('on Windows a rename waits for a file that is held', () => {
  const fail = (code: string) =>
    vi.mocked(renameSync).mockImplementationOnce(() => {
      throw Object.assign(new Error(code), { code });
    });
  const [from, to] = [write('draft', 'new'), write('file', 'old')];
  fail('EPERM');
  expect(() => rename(from, to, 'linux')).toThrow('EPERM');
  fail('ENOSPC');
  expect(() => rename(from, to, 'win32')).toThrow('ENOSPC');
  ['EPERM', 'EBUSY', 'EACCES'].forEach(fail);
  rename(from, to, 'win32');
  expect(readFileSync(to, 'utf8')).toBe('new');
});

test('a reserved port is explained, and no other refusal is taken for one', () => {
  const explain = (syscall: string) =>
    whyNotStarted(Object.assign(new Error(), { code: 'EACCES', syscall }), readConfig({}), 'win32');
  expect(explain('listen').message).toMatch(/8765.*excludedportrange.*MEMORA_PORT/);
  expect(explain('open').error).not.toBe('port_forbidden');
});

test.each([
  ['linux', '6.1', {}, false],
  ['linux', '6.1', { WAYLAND_DISPLAY: 'wayland-0' }, true],
  ['linux', '6.1', { SSH_CONNECTION: 'x' }, false],
  ['linux', '6.1', { SSH_CONNECTION: 'x', DISPLAY: 'localhost:10' }, true],
  ['linux', '6.1', { SSH_CONNECTION: 'x', BROWSER: '/usr/bin/w3m' }, false],
  ['linux', '6.1', { SSH_CONNECTION: 'x', BROWSER: '/editor/bin/helpers/browser.sh' }, true],
  ['linux', '5.15-microsoft-standard-WSL2', {}, true],
  ['darwin', '25', {}, true],
  ['darwin', '25', { SSH_CONNECTION: 'x' }, false],
] as const)('%s %s with %o has a screen: %s', (platform, release, env, expected) => {
  expect(hasScreen({ platform, release, env })).toBe(expected);
});

test.skipIf(process.platform === 'win32')('under WSL, Windows opens the link', async () => {
  write('wslview', '#!/bin/sh\nexit 1\n');
  write('powershell.exe', `#!/bin/sh\necho "$3" > '${root}/opened'\n`);
  const wsl = { platform: 'linux', release: '5.15-microsoft', env: { PATH: root } } as const;
  expect(await openDefaultBrowser('http://localhost:1/#pair=a', wsl)).toBe(true);
  expect(readFileSync(join(root, 'opened'), 'utf8')).toBe(
    "Start-Process 'http://localhost:1/#pair=a'\n",
  );
});
