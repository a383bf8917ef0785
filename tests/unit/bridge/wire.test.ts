import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { WebSocketServer } from 'ws';
import { openHome, readConfig } from '../../../bridge/config';
import { Wire } from '../../../bridge/hook/wire';
import { Gate } from '../../../bridge/hub/gate';
import { remoteRepository } from '../../../src/lib/shared/repository';

vi.mock('../../../bridge/installation', async (original) => ({
  ...(await original<object>()),
  readBuild: () => ({ version: '2', id: 'a', builtAt: 1 }),
}));

/** A hub whose engine puts a call's arguments to the checkout, and gives its findings as the result. */
async function start({ version = '2', token = '' } = {}) {
  const server = new WebSocketServer({ host: '127.0.0.1', port: 0 });
  await once(server, 'listening');
  const { port } = server.address() as { port: number };
  const home = mkdtempSync(join(tmpdir(), 'memora-'));
  onTestFinished(() => (server.close(), rmSync(home, { recursive: true })));
  const config = readConfig({ MEMORA_HOME: home, MEMORA_PORT: String(port) });
  const gate = new Gate(token || openHome(config), port, { version, id: 'a', builtAt: 1 });
  server.on('connection', (socket) =>
    gate.challenge(socket, () =>
      socket.on('message', (data) => {
        const { request, outcome } = JSON.parse(String(data));
        if (request?.tool === 'stop') return socket.close();
        const inquiry = request && { method: 'survey', argument: request.args };
        socket.send(JSON.stringify({ type: request ? 'inquiry' : 'result', inquiry, outcome }));
      }),
    ),
  );
  return { config, server };
}

test('it carries calls and inquiries of every length, and notices the hub’s end', async () => {
  const wire = (await Wire.open((await start()).config))!;
  const repository = remoteRepository(async ({ argument }) => argument as never);
  const call = (tool: string, args: string) =>
    wire.call({ tool, args, project: 'a', caller: 'person' }, { repository });
  for (const from of [0, 2 ** 16 - 200])
    for (let length = from; length <= from + 200; length++) {
      const args = `${'x'.repeat(length)}円`;
      expect(await call('echo', args)).toEqual({ result: args });
    }
  await expect(call('stop', '')).rejects.toThrow('stopped');
});

test('it leaves a hub that is older, another home’s or gone to the full client', async () => {
  expect(await Wire.open((await start({ version: '1' })).config)).toBeUndefined();
  const { config, server } = await start({ token: 'other' });
  expect(await Wire.open(config)).toBeUndefined();
  await new Promise((closed) => server.close(closed));
  expect(await Wire.open(config)).toBeUndefined();
});
