import { cpSync } from 'node:fs';
import { join } from 'node:path';
import type { User } from '../support/user';
import { expect, FACT, test } from './fixtures';

const DIRECT = 'mcp__memora';
const PLUGIN = 'mcp__plugin_memora_memora';
const BRIEFING = '<memora-briefing>';
const REMINDER = 'has saved none of it';

const ask = (prompt: string) => ['-p', prompt, '--allowedTools', DIRECT, PLUGIN, 'Write'];
const absorbTools = (model) =>
  model.requests
    .at(-1)
    .tools.map(({ name }) => name)
    .filter((name) => name.endsWith('memory_absorb'));

async function installPlugin(user: User, client) {
  const marketplace = join(user.home.root, 'marketplace');
  for (const folder of ['.claude-plugin', 'plugin'])
    cpSync(folder, join(marketplace, folder), { recursive: true });
  await client('claude', ['plugin', 'marketplace', 'add', marketplace]);
  await client('claude', ['plugin', 'install', 'memora@memora-pwa']);
}

test('after set-up, a fact of one conversation reaches the model in the next', async ({
  home,
  user,
  client,
  model,
}) => {
  expect((await user.setup(['claude'])).stdout).toContain('claude mcp add --scope user memora');
  expect((await user.setup(['claude'])).stdout).toContain('Up to date');
  expect(await client('claude', ['mcp', 'list'])).toMatch(/memora: .* Connected/);

  model.script({ tool: `${DIRECT}__memory_absorb`, input: { facts: [FACT] } });
  await client('claude', ask('Remember how we make invoices.'));
  expect(model.count(FACT, 0)).toBe(0);
  expect(model.count('Use it without being asked', 0)).toBe(1);
  expect(model.count('created')).toBeGreaterThan(model.count('created', 0));

  // The hook has to start the hub and the browser again.
  await home.stop();
  model.script();
  await client('claude', ask('Good morning.'));
  expect([model.count(BRIEFING, 0), model.count(FACT, 0)]).toEqual([1, 1]);

  await user.setup(['claude', '--hooks', 'recall']);
  await (await home.agent()).call('memory_hybrid_search', { query: 'warm' });
  for (const [prompt, times] of [
    ['Why are invoices not rendered with LaTeX?', 1],
    ['Tell me a joke about penguins.', 0],
  ] as const) {
    model.script();
    await client('claude', ask(prompt));
    expect([model.count(BRIEFING, 0), model.count(FACT, 0)]).toEqual([0, times]);
  }

  await user.setup(['claude', '--remove']);
  expect(await client('claude', ['mcp', 'list'])).not.toContain('memora');
});

test('unsaved work gets one reminder, and saved work none', async ({ user, client, model }) => {
  await user.setup(['claude']);
  const edits = (round: string) =>
    ['a', 'b', 'c'].map((name) => ({
      tool: 'Write',
      input: { file_path: join(user.project, `${round}-${name}.txt`), content: name },
    }));

  model.script(...edits('first'));
  await client('claude', ask('Write three files.'));
  expect(model.requests).toHaveLength(5);
  expect([model.count(REMINDER, -2), model.count(REMINDER)]).toEqual([0, 1]);

  model.script(...edits('second'), { tool: `${DIRECT}__memory_absorb`, input: { facts: [FACT] } });
  await client('claude', ask('Write three more.'));
  expect(model.requests).toHaveLength(5);
  expect(model.count(REMINDER)).toBe(0);
});

test('the plugin is valid and works alone, and with set-up nothing comes twice', async ({
  home,
  user,
  client,
  model,
}) => {
  for (const path of ['.', 'plugin'])
    expect(await client('claude', ['plugin', 'validate', join(process.cwd(), path)])).toMatch(
      /Validation passed\s*$/,
    );
  await installPlugin(user, client);
  user.install('memora', home.entry);

  model.script({ tool: `${PLUGIN}__memory_absorb`, input: { facts: [FACT] } });
  await client('claude', ask('Remember how we make invoices.'), user.env);
  expect(model.count('memora:memory', 0)).toBe(1);

  expect((await user.setup(['claude'])).stdout).toContain('plugin is enabled');
  expect((await client('claude', ['mcp', 'list'])).match(/Connected/g)).toHaveLength(1);
  model.script();
  await client('claude', ask('Good morning.'));
  expect([model.count(BRIEFING), model.count(FACT)]).toEqual([1, 1]);
  expect(absorbTools(model)).toEqual([`${PLUGIN}__memory_absorb`]);
});

test('a plugin that comes after set-up stands aside', async ({ home, user, client, model }) => {
  await (await home.agent()).call('memory_create', { content: FACT, project: 'shop' });
  await user.setup(['claude']);
  await installPlugin(user, client);
  user.install('memora', home.entry);

  model.script();
  await client('claude', ask('Good morning.'), user.env);
  expect([model.count(BRIEFING), model.count(FACT)]).toEqual([1, 1]);
  expect(absorbTools(model)).toEqual([`${DIRECT}__memory_absorb`]);

  await user.setup(['claude']);
  expect((await client('claude', ['mcp', 'list'])).match(/Connected/g)).toHaveLength(1);
});
