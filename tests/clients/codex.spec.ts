import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { User } from '../support/user';
import { BRIEFING, CAUSE, converse, EDIT, expect, FACT, FAILURE, ON_FILE } from './fixtures';
import {
  expectLearnt,
  PLAN,
  REASON,
  REJECTION,
  remember,
  REMINDER,
  SENT_BACK,
  SUGGESTED,
  test,
} from './fixtures';

const ask = (prompt: string, ...more: string[]) =>
  ['exec', '--skip-git-repo-check', '--sandbox', 'workspace-write'].concat(more, prompt);
const namespace = 'mcp__memora';
const shell = (cmd: string) => ({ tool: 'exec_command', input: { cmd } });
const patch = (files: Record<string, string>) =>
  `*** Begin Patch\n${Object.entries(files)
    .map(([path, text]) => `*** Add File: ${path}\n${text.replace(/^/gm, '+')}\n`)
    .join('')}*** End Patch\n`;

/** Sends Codex's app server these requests in turn, each made from the last result. */
function drive(user: User, requests: ((result: any) => [string, object])[], until?: string) {
  const params = {
    clientInfo: { name: 'test', version: '1' },
    capabilities: { experimentalApi: true },
  };
  const first = { id: 0, method: 'initialize', params };
  return converse(user, ['codex', 'app-server'], first, ({ id, result, error, method }, send) => {
    expect(error).toBeUndefined();
    if (!result) return method !== until;
    if (!requests[id]) return until !== undefined;
    const [next, params] = requests[id](result);
    send({ id: id + 1, method: next, params });
  });
}

/** What a user does in /hooks. */
const trustHooks = (user: User) =>
  drive(user, [
    () => ['hooks/list', { cwds: [user.project] }],
    ({ data: [{ hooks }] }) => {
      const trusted = hooks.map(({ key, currentHash }) => [key, { trusted_hash: currentHash }]);
      const edit = { keyPath: 'hooks.state', value: Object.fromEntries(trusted) };
      return ['config/batchWrite', { edits: [{ ...edit, mergeStrategy: 'upsert' }] }];
    },
  ]);

async function setUp(user: User, ...args: string[]) {
  await user.setup(['codex', ...args]);
  await trustHooks(user);
}

test('after set-up, a fact of one conversation reaches the model in the next', async ({
  home,
  user,
  client,
  model,
}) => {
  const before = user.read('.codex/config.toml');
  expect((await user.setup(['codex'])).stdout).toContain('/hooks');
  expect(user.read('.codex/config.toml')).toContain(before);
  expect(JSON.parse(await client('codex', ['mcp', 'list', '--json']))).toMatchObject([
    { name: 'memora', enabled: true, transport: { env: { MEMORA_TOOLS: 'core' } } },
  ]);

  model.script({ namespace, tool: 'memory_absorb', input: { facts: [FACT] } });
  await client('codex', ask('Remember how we make invoices.'));
  expect(model.count('At the start of a task, call `memory_context`', 0)).toBe(1);
  expect((await home.run(['search', 'invoices', '--project', 'shop'])).stdout).toContain(FACT);

  // Until its hooks are trusted, the model has to ask, as AGENTS.md tells it to.
  await home.stop();
  model.script({ namespace, tool: 'memory_context', input: { query: 'speed up the invoices' } });
  await client('codex', ask('Speed up the invoices.'));
  expect([model.count(FACT, 0), model.count(FACT)]).toEqual([0, 1]);

  // Running set-up again does not cost the trust.
  await trustHooks(user);
  expect((await user.setup(['codex'])).stdout).toContain('Up to date');
  model.script();
  await client('codex', ask('Good morning.'));
  expect([model.count(BRIEFING, 0), model.count(FACT, 0)]).toEqual([1, 1]);

  await user.setup(['codex', '--remove']);
  expect(JSON.parse(await client('codex', ['mcp', 'list', '--json']))).toEqual([]);
  expect([user.read('.codex/AGENTS.md'), user.read('.codex/hooks.json')]).toEqual([
    undefined,
    undefined,
  ]);
});

test('its server gets the proxy’s variables, from an inline table too', async ({
  user,
  client,
  model,
}) => {
  user.write('.codex/config.toml', `mcp_servers = {}\n${user.read('.codex/config.toml')}`);
  await user.setup(['codex']);
  user.write('memora.js', `require('fs').writeFileSync('seen', process.env.NO_PROXY ?? '')`);
  const config = user.read('.codex/config.toml')!;
  user.write(
    '.codex/config.toml',
    config.replace(user.home.entry, () => join(user.dir, 'memora.js')),
  );
  model.script();
  await client('codex', ask('Good morning.'), { NO_PROXY: '127.0.0.1' });
  expect(user.read('../shop/seen')).toBe('127.0.0.1');
});

test('a rejection saved in one conversation sends the plan back in the next, once', async ({
  user,
  client,
  model,
}) => {
  await remember(user, FACT);
  await setUp(user);
  model.script({ namespace, tool: 'memory_absorb', input: { facts: [REJECTION] } });
  await client('codex', ask('Remember what went wrong.'));

  const steps = { tool: 'update_plan', input: { plan: [{ step: PLAN, status: 'pending' }] } };
  model.script(steps, steps);
  await client('codex', ask('Go on.', '--config', 'tools.update_plan.enabled=true'));
  expect([0, 1, 2].map((request) => model.count(SENT_BACK, request))).toEqual([0, 1, 1]);
  expect([model.count('Plan updated', 1), model.count('Plan updated', 2)]).toEqual([0, 1]);

  const proposal = { text: `<proposed_plan>\n1. ${PLAN}\n</proposed_plan>\n` };
  model.script(proposal, proposal);
  const collaborationMode = { mode: 'plan', settings: { model: 'scripted' } };
  const input = [{ type: 'text', text: 'Plan the next step.' }];
  await drive(
    user,
    [
      () => ['thread/start', { cwd: user.project }],
      ({ thread }) => ['turn/start', { threadId: thread.id, input, collaborationMode }],
    ],
    'turn/completed',
  );
  expect(model.requests.map((_, request) => model.count(SENT_BACK, request))).toEqual([0, 1]);
  expect(model.count(REASON, 1)).toBeGreaterThan(model.count(REASON, 0));
});

/** Codex gives each model its own kind of tools. */
const MODELS = {
  scripted: { shell, edit: (text: string) => shell(`apply_patch <<'EOF'\n${text}EOF`) },
  'gpt-5.5': { shell, edit: (input: string) => ({ tool: 'apply_patch', input }) },
  'gpt-6-sol': {
    shell: (cmd: string) => ({
      tool: 'exec',
      input: `text(await tools.exec_command(${JSON.stringify({ cmd })}))`,
    }),
    edit: (text: string) => ({
      tool: 'exec',
      input: `await tools.apply_patch(${JSON.stringify(text)})`,
    }),
  },
};

for (const [name, tools] of Object.entries(MODELS))
  test(`files, edits, failures and unsaved work, with the tools of ${name}`, async ({
    user,
    client,
    model,
  }) => {
    await remember(user, REJECTION, ON_FILE, FAILURE.note);
    await setUp(user, '--hooks', 'file,failure,reminder');
    const path = join(user.project, 'src/orders.ts');
    const read = tools.shell('cat src/tax.ts');
    const edit = tools.edit(patch({ 'src/orders.ts': EDIT, 'a.txt': 'a', 'b.txt': 'b' }));
    let wasWritten;
    model.script(read, read, tools.shell(FAILURE.command), edit, () => {
      wasWritten = existsSync(path);
      return edit;
    });
    await client('codex', ask('Go on.', '--model', name));
    const times = (text: string) => model.requests.map((_, request) => model.count(text, request));
    expect(times(ON_FILE)).toEqual([0, 1, 1, 1, 1, 1, 1]);
    expect(times(CAUSE)).toEqual([0, 0, 0, 1, 1, 1, 1]);
    expect(times(REASON)).toEqual([0, 0, 0, 0, 1, 1, 1]);
    expect(times(REMINDER)).toEqual([0, 0, 0, 0, 0, 0, 1]);
    expect([wasWritten, existsSync(path)]).toEqual([false, true]);
  });

test('saved work gets no reminder, and a subagent is briefed', async ({ user, client, model }) => {
  await remember(user, REJECTION);
  await setUp(user);
  model.script(MODELS.scripted.edit(patch({ a: 'a', b: 'b', c: 'c' })), {
    ...{ namespace, tool: 'memory_absorb' },
    input: { facts: [FACT] },
  });
  await client('codex', ask('Go on.'));
  expect([model.requests.length, model.count(REMINDER)]).toEqual([3, 0]);

  // The parent and the subagent ask side by side.
  const wait = (request: string) => {
    const [, id] = /agent_id\\":\\"([\w-]+)/.exec(request) ?? [];
    const turn = { namespace: 'multi_agent_v1', tool: 'wait_agent', input: { targets: [id] } };
    return id ? turn : { text: 'Looked.' };
  };
  const spawn = { namespace: 'multi_agent_v1', tool: 'spawn_agent', input: { message: 'Look.' } };
  model.script(spawn, wait, wait);
  await client('codex', ask('Send a helper.'));
  const own = model.requests.findIndex((_, request) => !model.count('Send a helper.', request));
  expect([own > 0, model.count(BRIEFING, own), model.count(REASON, own)]).toEqual([true, 1, 1]);
});

test('a correction is found in the transcript, and with hooks it is shown at the stop', async ({
  user,
  client,
  model,
}) => {
  await remember(user, FACT);
  const prompt = (text: string) => client('codex', ask(text));
  model.script();
  await expectLearnt(user, prompt);

  await setUp(user);
  model.script();
  await prompt('no, we never use moment here, always use date-fns');
  expect([model.count(SUGGESTED, 0), model.count(SUGGESTED)]).toEqual([0, 1]);
});
