import { expect, FACT, test } from './fixtures';

const ask = (prompt: string) => ['exec', '--skip-git-repo-check', prompt];
const namespace = 'mcp__memora';

test('after set-up, a fact of one conversation reaches the model in the next', async ({
  home,
  user,
  client,
  model,
}) => {
  const before = user.read('.codex/config.toml');
  expect((await user.setup(['codex'])).stdout).toContain('codex mcp add memora');
  expect((await user.setup(['codex'])).stdout).toContain('Up to date');
  expect(user.read('.codex/config.toml')).toContain(before);
  expect(JSON.parse(await client('codex', ['mcp', 'list', '--json']))).toMatchObject([
    { name: 'memora', enabled: true, transport: { env: { MEMORA_TOOLS: 'core' } } },
  ]);

  model.script({ namespace, tool: 'memory_absorb', input: { facts: [FACT] } });
  await client('codex', ask('Remember how we make invoices.'));
  expect(model.count('At the start of a task, call `memory_context`', 0)).toBe(1);
  expect(model.count('memory_absorb', 0)).toBeGreaterThan(1);
  expect((await home.run(['search', 'invoices', '--project', 'shop'])).stdout).toContain(FACT);

  // Codex has no hook of Memora's: the model asks, as AGENTS.md tells it to.
  await home.stop();
  model.script({ namespace, tool: 'memory_context', input: { query: 'speed up the invoices' } });
  await client('codex', ask('Speed up the invoices.'));
  expect([model.count(FACT, 0), model.count(FACT)]).toEqual([0, 1]);

  await user.setup(['codex', '--remove']);
  expect(JSON.parse(await client('codex', ['mcp', 'list', '--json']))).toEqual([]);
  expect(user.read('.codex/AGENTS.md')).toBeUndefined();
});
