import { createHash, randomBytes } from 'node:crypto';
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { connect } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { browserLocations } from '../../../bridge/browser/find';
import { fetchFile } from '../../../bridge/hub/fetch-file';

let root: string;
beforeEach(() => void (root = mkdtempSync(join(tmpdir(), 'memora-machine-'))));
afterEach(() => {
  vi.unstubAllEnvs();
  rmSync(root, { recursive: true });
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
