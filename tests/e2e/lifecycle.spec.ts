import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { freePort } from '../../bench/home';
import { isAlive } from '../../bridge/processes';
import { expect, test } from '../support/fixtures';

test('the command line explains itself and its errors', async ({ home }) => {
  expect((await home.run(['--help'])).stdout).toContain('doctor');
  expect((await home.run(['--version'])).stdout.trim()).toBe(
    JSON.parse(readFileSync('package.json', 'utf8')).version,
  );
  expect(await home.status()).toMatchObject({ hub: null, engine: null });
  for (const [args, env, message] of [
    [['frobnicate'], {}, 'no command "frobnicate"'],
    [['status', '--jsno'], {}, 'Usage: memora status'],
    [['call', 'list', '{oops'], {}, 'JSON:'],
    [['status'], { MEMORA_PORT: 'eighty' }, 'MEMORA_PORT must be'],
    [['mcp'], { MEMORA_TOOLS: 'some' }, 'MEMORA_TOOLS must be one of core, all'],
    [['config', 'embedder', 'best'], {}, 'must be one of minilm, multilingual'],
    [
      ['open', '--print'],
      { MEMORA_PORT: String(await freePort()) },
      `A hub on port ${home.port} already uses`,
    ],
  ] as const) {
    expect(await home.run([...args], env)).toMatchObject({
      code: 1,
      stdout: '',
      stderr: expect.stringContaining(message),
    });
  }
  const doctor = await home.run(['doctor']);
  expect(doctor.stdout.match(/^ok {4}[\w ]+/gm)).toHaveLength(9);

  const { hub, engine } = await home.status();
  await home.run(['stop']);
  expect([hub!.pid, engine!.pid!].filter(isAlive)).toEqual([]);
});

test('tools are listed by profile, and an unlisted one still answers', async ({ home }) => {
  const listed = async (env) => (await (await home.agent(env)).client.listTools()).tools;
  const core = await listed({});
  expect(core.length).toBeLessThanOrEqual(21);
  expect(JSON.stringify(core).length).toBeLessThanOrEqual(18_000);
  expect(core.map(({ name }) => name)).not.toContain('memory_unlink');
  const all = (await listed({ MEMORA_TOOLS: 'all' })).map(({ name }) => name);
  expect(all).toContain('memory_unlink');
  expect(all).not.toContain('memory_purge');
  expect((await listed({ MEMORA_TOOL_PROFILE: 'agent' })).map(({ name }) => name)).not.toContain(
    'memory_delete',
  );

  const agent = await home.agent();
  expect(
    (await agent.call('memory_create_batch', { entries: [{ content: 'Unlisted' }] })).count,
  ).toBe(1);
  const entries = Array(400).fill({ content: 'x'.repeat(50_000) });
  await expect(agent.call('memory_create_batch', { entries })).rejects.toThrow(
    'a call may hold at most',
  );
});

test('nothing is left after stdin ends, a hang-up and the idle time', async ({ home }) => {
  home.env.MEMORA_IDLE_SECONDS = '2';
  const held = await home.agent();
  const piped = spawn(process.execPath, [home.entry, 'mcp'], { env: home.env });
  const requests = [
    {
      id: 1,
      method: 'initialize',
      params: {
        protocolVersion: '2025-11-25',
        capabilities: {},
        clientInfo: { name: 'pipe', version: '1' },
      },
    },
    { id: 2, method: 'tools/call', params: { name: 'memory_list', arguments: {} } },
  ];
  piped.stdin.end(
    requests.map((request) => `${JSON.stringify({ jsonrpc: '2.0', ...request })}\n`).join(''),
  );
  const [output, [code]] = await Promise.all([text(piped.stdout), once(piped, 'exit')]);
  expect(code).toBe(0);
  expect(
    output
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line).id),
  ).toEqual([1, 2]);

  const { hub, engine } = await home.status();
  await new Promise((resolve) => setTimeout(resolve, 3_000));
  expect([hub!.pid, engine!.pid!].every(isAlive)).toBe(true);
  process.kill(held.pid, 'SIGHUP');
  await expect.poll(() => [held.pid, hub!.pid, engine!.pid!].filter(isAlive)).toEqual([]);
});

test('a browser that cannot notice its hub’s death is ended by the next hub', async ({ home }) => {
  const agent = await home.agent();
  await agent.call('memory_create', { content: 'Before the kill' });
  const { hub, engine } = await home.status();
  process.kill(engine!.pid!, 'SIGSTOP');
  process.kill(hub!.pid, 'SIGKILL');
  expect((await agent.call('memory_list', {})).count).toBe(1);
  expect(isAlive(engine!.pid!)).toBe(false);
});

test('a newer relay replaces an older hub, and the older relay goes on', async ({ home }) => {
  const newer = home.entry;
  const copy = join(home.root, 'older');
  cpSync('dist', join(copy, 'dist'), { recursive: true });
  cpSync('package.json', join(copy, 'package.json'));
  writeFileSync(
    join(copy, 'dist/build.json'),
    JSON.stringify({ ...JSON.parse(readFileSync('dist/build.json', 'utf8')), version: '0.0.1' }),
  );

  home.entry = join(copy, 'dist/bridge/memora.js');
  const old = await home.agent();
  await old.call('memory_create', { content: 'From the older' });
  const before = await home.status();
  expect(before.hub!.version).toBe('0.0.1');

  home.entry = newer;
  await (await home.agent()).call('memory_create', { content: 'From the newer' });
  expect([before.hub!.pid, before.engine!.pid!].filter(isAlive)).toEqual([]);
  expect((await old.call('memory_list', {})).count).toBe(2);
  expect((await home.status()).hub!.version).not.toBe('0.0.1');
});
