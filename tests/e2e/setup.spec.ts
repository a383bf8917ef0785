/** Set-up without the clients themselves, which `tests/clients` runs. */
import { chmodSync, lstatSync, readdirSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { parse as parseToml } from 'smol-toml';
import { contextOf, runWith } from '../../bench/hooks/run';
import { expect, test as base } from '../support/fixtures';
import { User } from '../support/user';

const test = base.extend<{ user: User }>({ user: ({ home }, use) => use(new User(home)) });
test.skip(process.platform === 'win32', 'needs a POSIX shell and links');

const SETTINGS = '.claude/settings.json';
const OWN_HOOK = { hooks: [{ type: 'command', command: 'say done' }] };
const FILES = {
  '.claude.json': `${JSON.stringify({ theme: 'dark', mcpServers: { other: { command: 'x' } } }, null, 2)}\n`,
  [SETTINGS]: `${JSON.stringify({ model: 'opus', hooks: { Stop: [OWN_HOOK] } }, null, '\t')}\n`,
  '.codex/config.toml':
    '# mine\r\nmodel = "o3"\r\n\r\n[mcp_servers.other]\r\ncommand = "x" # why\r\n',
  '.codex/AGENTS.md': '# My rules\n\nBe brief.\n',
  '.cursor/mcp.json':
    '\uFEFF{\n  // mine\n  "mcpServers": {\n    "other": {\n      "url": "u"\n    }\n  }\n}\n',
};
const snapshot = (user: User) =>
  Object.fromEntries(Object.keys(FILES).map((path) => [path, user.read(path)]));
const events = (user: User) => Object.keys(user.json(SETTINGS).hooks ?? {});

test('it shows its changes, keeps the rest, can run twice and leaves no trace', async ({
  user,
}) => {
  for (const [path, text] of Object.entries(FILES)) user.write(path, text);
  const dry = await user.setup(['--dry-run']);
  for (const path of Object.keys(FILES)) expect(dry.stdout).toContain(path);
  expect(snapshot(user)).toEqual(FILES);
  expect(readdirSync(user.home.root)).not.toContain('home');

  const stdout = expect.stringContaining('type /hooks, and trust');
  expect(await user.setup([])).toEqual({ code: 0, stdout, stderr: '' });
  const after = snapshot(user);
  expect(user.json('.claude.json').mcpServers.memora.env.MEMORA_TOOLS).toBe('all');
  expect(user.json(SETTINGS).hooks.Stop).toEqual([OWN_HOOK, expect.anything()]);
  expect(parseToml(after['.codex/config.toml']!)).toMatchObject({
    mcp_servers: { memora: { env: { MEMORA_TOOLS: 'core' } } },
  });
  expect(after['.codex/AGENTS.md']).toMatch(/^# My rules[^]*memory_absorb/);
  expect(after['.cursor/mcp.json']).toMatch(/\/\/ mine[^]*\$\{workspaceFolder\}/);

  expect((await user.setup([])).stdout.match(/Up to date/g)).toHaveLength(3);
  await user.setup(['--remove', '--dry-run']);
  expect(snapshot(user)).toEqual(after);
  await user.setup(['--remove']);
  expect(snapshot(user)).toEqual(FILES);
  expect(readdirSync(join(user.dir, '.codex'))).toEqual(['AGENTS.md', 'config.toml']);
});

test('it fetches and imports, and what it writes works in an empty environment', async ({
  user,
}) => {
  const slug = user.project.replace(/[^A-Za-z0-9]/g, '-');
  user.write(`.claude/projects/${slug}/memory/MEMORY.md`, '- Invoices are rendered with Typst.\n');
  const { home } = user;
  const env = { MEMORA_HOME: join(user.dir, 'memories') };
  home.env.MEMORA_HOME = env.MEMORA_HOME;
  const agent = await home.agent();
  const offer = await user.run([process.execPath, home.entry, 'setup', 'claude'], env);
  expect(offer.stdout).toMatch(/The models are ready[^]*memora import .*memory/);
  expect((await agent.call('memory_stats', { project: '*' })).total_memories).toBe(0);
  expect((await user.setup(['claude', '--yes'], env)).code).toBe(0);

  const client = new Client({ name: 'bare', version: '1' });
  const { command, args, env: given } = user.json('.claude.json').mcpServers.memora;
  // The link outlasts an upgrade of Node.
  expect(command).toBe(join(user.bin, 'node'));
  const variables = Object.entries(given).map(([name, value]) => `${name}=${value}`);
  await home.stop();
  await client.connect(
    new StdioClientTransport({
      command: '/usr/bin/env',
      args: ['-i', ...variables, command, ...args],
      cwd: user.project,
    }),
  );
  expect(JSON.stringify(await client.readResource({ uri: 'memora://briefing' }))).toContain(
    'Typst',
  );
  await client.close();

  const hook = user.json(SETTINGS).hooks.SessionStart[0].hooks[0].command;
  const input = JSON.stringify({ hook_event_name: 'SessionStart', cwd: user.project });
  expect(contextOf(await runWith(['/bin/sh', '-c', hook], { env: {}, cwd: '/', input }))).toContain(
    'Typst',
  );
});

test('a choice of hooks lasts, and so do the user’s additions to the server', async ({ user }) => {
  await user.setup(['claude', '--hooks', 'reminder']);
  const config = user.json('.claude.json');
  Object.assign(config.mcpServers.memora, { timeout: 5, command: '/old/node' });
  config.mcpServers.memora.env.MEMORA_PROJECT = 'mine';
  user.write('.claude.json', config);
  await user.setup(['claude']);
  expect(user.json('.claude.json').mcpServers.memora).toMatchObject({
    command: expect.not.stringContaining('/old'),
    timeout: 5,
    env: { MEMORA_PROJECT: 'mine' },
  });
  expect(events(user)).toEqual(['SessionStart', 'Stop']);
  await user.setup(['claude', '--hooks', 'all']);
  expect(user.read(SETTINGS)).not.toContain('MEMORA_HOOKS');
  await user.setup(['claude', '--hooks', 'none']);
  await user.setup(['claude']);
  expect(events(user)).toEqual([]);
  expect((await user.setup(['claude', '--hooks', 'recal'])).stderr).toContain('briefing,recall');
});

test('a file that it cannot read stops it before any change', async ({ user }) => {
  const cases = [
    [SETTINGS, '{"hooks": ', 'not valid JSON'],
    [SETTINGS, '{"hooks": []}', 'an object as "hooks"'],
    [SETTINGS, '{"hooks": {}, "hooks": {}}', 'twice'],
    ['.cursor/mcp.json', Buffer.from('{}', 'utf16le'), 'not UTF-8'],
    ['.codex/config.toml', 'a = \n', 'not valid TOML in line 1'],
    ['.codex/AGENTS.md', '<!-- memora:start -->\nMine.\n', 'memora:end'],
  ] as const;
  for (const [path, text, message] of cases) {
    user.write(path, text);
    const { code, stderr } = await user.setup(['claude', 'codex', 'cursor']);
    expect([code, stderr]).toEqual([1, expect.stringContaining(message)]);
    expect(user.read('.claude.json')).toBeUndefined();
    user.write(path, '');
  }
  expect((await user.setup(['vim'])).stderr).toContain('claude, codex, cursor');
});

test('another server of the same name is replaced only by force, and a link stays', async ({
  user,
}) => {
  const python = { mcpServers: { memora: { command: 'memora-server', env: { KEY: 'secret' } } } };
  user.write('dotfiles/mcp.json', python);
  user.write('.cursor/other', '');
  const [link, target] = [join(user.dir, '.cursor/mcp.json'), join(user.dir, 'dotfiles/mcp.json')];
  symlinkSync('../dotfiles/mcp.json', link);
  chmodSync(target, 0o640);

  expect((await user.setup(['cursor'])).stderr).toContain('--force');
  await user.setup(['cursor', '--remove']);
  expect(user.json('dotfiles/mcp.json')).toEqual(python);
  await user.setup(['cursor', '--force']);
  expect(user.read('dotfiles/mcp.json')).not.toContain('secret');
  expect(user.json('.cursor/mcp.json.before-memora')).toEqual(python);
  expect([lstatSync(link).isSymbolicLink(), statSync(target).mode & 0o777]).toEqual([true, 0o640]);
});

test('the plugin says what is missing, stands aside for set-up, and takes over from it', async ({
  user,
}) => {
  const launch = (command: string, input: object) =>
    user.run(
      [process.execPath, join(process.cwd(), 'plugin/launch.mjs'), command],
      {},
      `${JSON.stringify(input)}\n`,
    );
  const start = { hook_event_name: 'SessionStart' };
  const clientInfo = { name: 'test', version: '1' };
  const params = { protocolVersion: '2025-11-25', capabilities: {}, clientInfo };
  const initialize = { jsonrpc: '2.0', id: 1, method: 'initialize', params };
  const capabilities = async () =>
    JSON.parse((await launch('mcp', initialize)).stdout).result.capabilities;

  expect(JSON.parse((await launch('hook', start)).stdout).systemMessage).toContain('npm install');
  expect(await launch('mcp', initialize)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('npm install'),
  });

  await user.setup(['claude']);
  expect(await launch('hook', start)).toEqual({ code: 0, stdout: '', stderr: '' });
  expect(await capabilities()).toEqual({});

  user.write(SETTINGS, { ...user.json(SETTINGS), enabledPlugins: { 'memora@memora-pwa': true } });
  await user.setup(['claude']);
  expect([events(user), user.json('.claude.json').mcpServers]).toEqual([[], {}]);
  expect(await capabilities()).toHaveProperty('tools');
});
