import { readFileSync, statSync } from 'node:fs';
import { createServer, request } from 'node:http';
import { networkInterfaces } from 'node:os';
import { join } from 'node:path';
import { WebSocket, WebSocketServer } from 'ws';
import type { Home } from '../../bench/home';
import { DEFAULT_EMBEDDER, pathOf, specOf } from '../../src/lib/shared/catalog';
import { MAX_MESSAGE_BYTES } from '../../src/lib/protocol/messages';
import { expect, test } from '../support/fixtures';

function get(home: Home, path: string, headers = {}) {
  return new Promise<{ status: number; headers: any; body: string }>((resolve, reject) => {
    request(
      {
        host: '127.0.0.1',
        port: home.port,
        path,
        headers: { host: `localhost:${home.port}`, ...headers },
      },
      async (response) =>
        resolve({
          status: response.statusCode!,
          headers: response.headers,
          body: (await response.toArray()).join(''),
        }),
    )
      .on('error', reject)
      .end();
  });
}

/** Sends messages to the hub's socket, and tells how that ended and what came back. */
function talk(home: Home, messages: string[], options = {}) {
  return new Promise<{ end: string | number; heard: string[] }>((resolve) => {
    const socket = new WebSocket(`ws://127.0.0.1:${home.port}/ws`, options);
    const heard: string[] = [];
    socket.on('open', () => messages.forEach((message) => socket.send(message)));
    socket.on('message', (data) => heard.push(JSON.parse(String(data)).type));
    socket
      .on('error', (error) => resolve({ end: error.message, heard }))
      .on('close', (end) => resolve({ end, heard }));
  });
}

test('the hub serves only its own origin, and only the app without the token', async ({ home }) => {
  await home.link();
  const token = readFileSync(join(home.dir, 'token'), 'utf8');
  const bearer = { authorization: `Bearer ${token}` };
  const embedder = specOf(DEFAULT_EMBEDDER)!;
  const model = `/models/${pathOf(embedder, embedder.files[1]!)}`;

  const page = await get(home, '/memory/42');
  expect(page.status).toBe(200);
  expect(page.headers).toMatchObject({
    'cross-origin-opener-policy': 'same-origin',
    'cross-origin-embedder-policy': 'require-corp',
  });
  expect(page.headers['content-security-policy']).toContain(
    `connect-src 'self' ws://localhost:${home.port};`,
  );
  expect(page.headers['content-security-policy']).not.toMatch(
    /script-src[^;]*'unsafe-(inline|eval)'/,
  );
  expect(await get(home, '/review?a=1', { host: `127.0.0.1:${home.port}` })).toMatchObject({
    status: 308,
    headers: { location: `${home.url}/review?a=1` },
  });

  for (const headers of [
    { host: `evil.example:${home.port}` },
    { origin: 'https://evil.example' },
    { origin: 'http://localhost:1' },
    { origin: 'null' },
  ]) {
    expect((await get(home, '/', headers)).status).toBe(403);
    expect((await talk(home, [], { headers })).end).toContain('403');
  }
  expect((await get(home, model)).status).toBe(401);
  expect((await get(home, model, bearer)).status).toBe(200);
  for (const path of [
    '/../build.json',
    '/%2e%2e/build.json',
    '/..%5cbuild.json',
    '/models/../../home/token',
    '/models/%2e%2e%2ftoken',
    '/%',
  ]) {
    expect((await get(home, path, bearer)).status, path).toBe(404);
  }

  const call = JSON.stringify({ type: 'command', id: '1', name: 'pair' });
  expect(await talk(home, [call])).toEqual({ end: 4401, heard: [] });
  expect(
    await talk(home, ['{"type":"hello","nonce":"n"}', '{"type":"proof","proof":"guess"}', call]),
  ).toEqual({ end: 4401, heard: ['challenge'] });
  expect((await talk(home, ['x'.repeat(MAX_MESSAGE_BYTES + 1)])).heard).toEqual([]);
  expect((await home.status()).hub).not.toBeNull();
  expect(statSync(home.dir).mode & 0o777).toBe(0o700);
});

test('the hub and its browser listen on loopback only, and the browser on no port', async ({
  home,
}) => {
  test.skip(process.platform !== 'linux', 'reads /proc');
  await home.run(['call', 'stats']);
  const { engine } = await home.status();
  expect(readFileSync(`/proc/${engine!.pid}/cmdline`, 'utf8')).not.toMatch(
    /remote-debugging-port|pair=/,
  );

  const port = home.port.toString(16).toUpperCase().padStart(4, '0');
  const hasIpv6 = Object.values(networkInterfaces())
    .flat()
    .some((entry) => entry!.address === '::1');
  const listening = (hasIpv6 ? ['tcp', 'tcp6'] : ['tcp']).flatMap((table) =>
    [
      ...readFileSync(`/proc/net/${table}`, 'utf8').matchAll(
        new RegExp(`(\\w+):${port} \\w+:0000 0A`, 'g'),
      ),
    ].map(([, address]) => address),
  );
  expect(listening).toEqual(
    hasIpv6 ? ['0100007F', '00000000000000000000000001000000'] : ['0100007F'],
  );
});

test('a pairing link works once, and an unpaired visit is told what to do', async ({
  home,
  launch,
}) => {
  await (
    await home.agent()
  ).call('memory_create', { content: '<img src=x onerror="document.title=1"> is text' });
  const link = await home.link();
  const first = await (await launch('first')).newPage();
  await first.goto(link);
  await expect(first.getByText('is text').first()).toBeVisible();
  expect(await first.title()).not.toBe('1');
  expect(first.url()).not.toContain('pair=');
  expect(await first.context().cookies()).toEqual([]);

  const second = await (await launch('second')).newPage();
  await second.goto(home.url);
  await expect(second.getByText('memora open').first()).toBeVisible();
  await second.goto(link);
  await expect(second.getByText('has been used').first()).toBeVisible();
  await expect(second.getByText('is text')).toHaveCount(0);
});

test('another program on the port is named, and learns nothing from the relay or the app', async ({
  home,
  openTab,
}) => {
  const page = await openTab();
  const token = readFileSync(join(home.dir, 'token'), 'utf8');
  await home.stop();

  const heard: string[] = [];
  const server = createServer((_, response) => response.end('Some other program'));
  await new Promise<void>((listening) => server.listen(home.port, '127.0.0.1', listening));
  const agent = await home.agent();
  const refusal = { code: 'port_in_use', message: expect.stringContaining('MEMORA_PORT') };
  await expect(agent.call('memory_create', { content: 'A private note' })).rejects.toMatchObject(
    refusal,
  );

  // Now it poses as a hub.
  const sockets = new WebSocketServer({ server }).on('connection', (socket, { headers }) =>
    socket.on('message', (data) => {
      heard.push(`${headers.origin ? 'app' : 'relay'} ${data}`);
      socket.send('{"type":"challenge","nonce":"n","proof":"guess"}');
      socket.send('{"type":"welcome"}');
    }),
  );
  await expect(agent.call('memory_create', { content: 'A private note' })).rejects.toMatchObject(
    refusal,
  );
  await expect.poll(() => heard.some((line) => line.startsWith('app'))).toBe(true);
  expect(heard.filter((line) => !line.includes('"type":"hello"') || line.includes(token))).toEqual(
    [],
  );

  await page.close();
  sockets.close();
  server.closeAllConnections();
  await new Promise((closed) => server.close(closed));
  expect((await agent.call('memory_create', { content: 'A private note' })).memory.id).toBe(1);
});
