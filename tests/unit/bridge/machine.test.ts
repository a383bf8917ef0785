import { execFileSync } from 'node:child_process';
import { createHash, randomBytes } from 'node:crypto';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { connect } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { browserLocations } from '../../../bridge/browser/find';
import { fetchFile } from '../../../bridge/hub/fetch-file';
import { projectOf, projectOfEvent } from '../../../bridge/project';

let root: string;
beforeEach(() => void (root = mkdtempSync(join(tmpdir(), 'memora-machine-'))));
afterEach(() => {
  vi.unstubAllEnvs();
  rmSync(root, { recursive: true });
});

describe('the project', () => {
  const git = (cwd: string, ...args: string[]) =>
    execFileSync('git', ['-c', 'user.name=t', '-c', 'user.email=t@example.com', ...args], {
      cwd,
      stdio: 'ignore',
    });
  const folder = (name: string) =>
    mkdirSync(join(root, name), { recursive: true }) && join(root, name);
  const named = (cwd: string, env = {}) => projectOf(join(root, 'home'), env, cwd);
  const repository = (name: string, remote?: string) => {
    const path = folder(name);
    git(path, 'init');
    if (remote) git(path, 'remote', 'add', 'origin', remote);
    return path;
  };

  test('is the same in every worktree and subfolder', () => {
    const main = repository('My Shop.v2');
    git(main, 'commit', '--allow-empty', '-m', 'x');
    git(main, 'worktree', 'add', join(root, 'elsewhere'));
    expect(
      [main, join(root, 'elsewhere'), folder('My Shop.v2/src')].map((cwd) => named(cwd)),
    ).toEqual(Array(3).fill('my-shop-v2'));
  });

  test('gets a suffix when another remote holds the name', () => {
    expect(named(repository('a', 'git@example.com:acme/api.git'))).toBe('api');
    expect(named(repository('b', 'https://user:token@example.com/acme/api'))).toBe('api');
    expect(named(repository('c', 'git@example.com:other/api.git'))).toMatch(/^api-[0-9a-f]{6}$/);
  });

  test('outside git is the folder, but never "global" and never shared by accident', () => {
    expect(named(root, { CLAUDE_PROJECT_DIR: folder('Größe') })).toBe('grosse');
    expect(named(folder('global'))).toBe('global-project');
    expect(named(folder('项目'))).not.toBe(named(folder('商店')));
  });

  test('can be set', () => {
    expect(named(root, { MEMORA_PROJECT: 'Mine' })).toBe('mine');
    expect(() => named(root, { MEMORA_PROJECT: 'a/b' })).toThrow('MEMORA_PROJECT must be');
  });
});

test('browsers are looked for in each platform’s usual places', () => {
  expect(browserLocations('darwin', {}, '/Users/me')).toContain(
    '/Applications/Brave Browser.app/Contents/MacOS/Brave Browser',
  );
  expect(browserLocations('win32', { 'PROGRAMFILES(X86)': 'D:\\Apps' })).toContain(
    'D:\\Apps\\Microsoft\\Edge\\Application\\msedge.exe',
  );
  expect(browserLocations('linux', { PATH: '/x' })).toContain('/x/chromium');
});

describe('a download', () => {
  const body = randomBytes(300_000);
  const expected = { bytes: body.length, sha256: createHash('sha256').update(body).digest('hex') };
  const get = (url: string) => fetchFile(`${url}/file`, join(root, 'file'), expected, () => {});

  async function serve(handler) {
    const server = createServer(handler);
    await new Promise<void>((listening) => server.listen(0, '127.0.0.1', listening));
    onTestFinished(() => void server.close());
    return { server, url: `http://127.0.0.1:${(server.address() as any).port}` };
  }
  beforeEach(() => {
    for (const name of ['http_proxy', 'https_proxy', 'no_proxy']) {
      vi.stubEnv(name, undefined);
      vi.stubEnv(name.toUpperCase(), undefined);
    }
  });

  test.each([true, false])(
    'goes on after a cut (the server honours ranges: %s)',
    async (honours) => {
      const ranges = [];
      const { url } = await serve((request, response) => {
        if (ranges.push(request.headers.range) === 1) {
          response
            .writeHead(200, { 'content-length': body.length })
            .write(body.subarray(0, 100_000));
          return setTimeout(() => response.destroy(), 300);
        }
        const from = honours ? Number(/\d+/.exec(request.headers.range)[0]) : 0;
        response.writeHead(honours ? 206 : 200).end(body.subarray(from));
      });
      await expect(get(url)).rejects.toThrow('127.0.0.1');
      await get(url);
      expect(ranges).toEqual([undefined, expect.stringMatching(/^bytes=[1-9]\d*-$/)]);
      expect(readFileSync(join(root, 'file')).equals(body)).toBe(true);
    },
  );

  test('with the wrong checksum leaves no file', async () => {
    const { url } = await serve((_, response) => response.end(randomBytes(body.length)));
    await expect(get(url)).rejects.toThrow('wrong checksum');
    expect(readdirSync(root)).toEqual([]);
  });

  test('goes through the proxy that the environment names', async () => {
    const origin = await serve((_, response) => response.end(body));
    const proxy = await serve(() => {});
    const tunnels = [];
    proxy.server.on('connect', (request, socket) => {
      tunnels.push(request.url);
      const upstream = connect(Number(new URL(origin.url).port), '127.0.0.1', () =>
        socket.write('HTTP/1.1 200 OK\r\n\r\n'),
      );
      socket
        .on('error', () => {})
        .pipe(upstream.on('error', () => {}))
        .pipe(socket);
    });
    vi.stubEnv('HTTP_PROXY', proxy.url);
    await get(origin.url);
    expect(tunnels).toEqual([new URL(origin.url).host]);
  });
});

test.skipIf(process.platform === 'win32')('a git that hangs names no project', () => {
  const dir = mkdtempSync(join(tmpdir(), 'memora-git-'));
  writeFileSync(join(dir, 'git'), '#!/bin/sh\nexec sleep 30\n', { mode: 0o755 });
  vi.stubEnv('PATH', `${dir}:${process.env.PATH}`);
  try {
    expect(() => projectOfEvent(dir, {}, dir)).toThrow(/git did not answer/);
  } finally {
    vi.unstubAllEnvs();
    rmSync(dir, { recursive: true });
  }
});
