import { cpSync, existsSync } from 'node:fs';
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

const DIRECT = 'mcp__memora';
const PLUGIN = 'mcp__plugin_memora_memora';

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

test('a rejection saved in one conversation sends the plan back in the next, once', async ({
  user,
  client,
  model,
}) => {
  await remember(user, FACT);
  await user.setup(['claude']);
  model.script({ tool: `${DIRECT}__memory_absorb`, input: { facts: [REJECTION] } });
  await client('claude', ask('Remember what went wrong.'));

  const exit = { tool: 'ExitPlanMode', input: {} };
  model.script(
    { tool: 'ToolSearch', input: { query: 'select:ExitPlanMode' } },
    (request) => {
      const [, file_path] = /create your plan at (.+?\.md) /.exec(request)!;
      return { tool: 'Write', input: { file_path, content: `# Plan\n\n1. ${PLAN}\n` } };
    },
    exit,
    exit,
  );
  const asked: [string, number][] = [];
  await converse(
    user,
    [
      'claude',
      '-p',
      '--verbose',
      '--permission-mode',
      'plan',
      '--permission-prompt-tool',
      'stdio',
    ].concat('--input-format', 'stream-json', '--output-format', 'stream-json'),
    { type: 'user', message: { role: 'user', content: 'Plan the next step.' } },
    ({ type, request, request_id }, send) => {
      if (type !== 'control_request') return type !== 'result';
      asked.push([request.tool_name, model.requests.length]);
      const response = { behavior: 'allow', updatedInput: request.input };
      send({ type: 'control_response', response: { subtype: 'success', request_id, response } });
    },
  );
  expect([2, 3, 4].map((request) => model.count(SENT_BACK, request))).toEqual([0, 1, 1]);
  expect(model.count(REASON, 3)).toBeGreaterThan(model.count(REASON, 2));
  // The person sees only the second try, and is still the one to approve it.
  expect(asked).toEqual([['ExitPlanMode', 4]]);
});

for (const form of ['a shell', 'the form for Windows', 'the plugin'])
  test(`files, edits and failures bring their notes, through ${form}`, async ({
    home,
    user,
    client,
    model,
  }) => {
    await remember(user, REJECTION, ON_FILE, FAILURE.note);
    if (form === 'the plugin') await installPlugin(user, client);
    await user.setup(['claude', '--hooks', 'file,failure']);
    if (form === 'the form for Windows') {
      await user.setupForWindows(['claude']);
      expect(user.json('.claude/settings.json').hooks.PreToolUse[0].hooks[0].args).toContain(
        home.entry,
      );
    }

    const file_path = join(user.project, 'src/orders.ts');
    const read = { tool: 'Read', input: { file_path: join(user.project, 'src/tax.ts') } };
    const edit = { tool: 'Write', input: { file_path, content: EDIT } };
    let wasWritten;
    model.script(read, read, { tool: 'Bash', input: { command: FAILURE.command } }, edit, () => {
      wasWritten = existsSync(file_path);
      return edit;
    });
    await client('claude', [...ask('Go on.'), 'Bash']);
    const times = (text: string) => model.requests.map((_, request) => model.count(text, request));
    expect(times(ON_FILE)).toEqual([0, 1, 1, 1, 1, 1]);
    expect(times(CAUSE)).toEqual([0, 0, 0, 1, 1, 1]);
    expect(times(REASON)).toEqual([0, 0, 0, 0, 1, 1]);
    expect([wasWritten, existsSync(file_path)]).toEqual([false, true]);

    // With a note or without, an edit that the user has not allowed is not made.
    model.script(read, { tool: 'Write', input: { ...read.input, content: 'changed' } });
    await client('claude', ['-p', 'Go on.']);
    expect(user.read('../shop/src/tax.ts')).not.toBe('changed');
  });

test('a subagent is briefed, and told what its parent was told', async ({
  user,
  client,
  model,
}) => {
  await remember(user, REJECTION, ON_FILE);
  const read = { tool: 'Read', input: { file_path: join(user.project, 'src/tax.ts') } };
  const input = { description: 'Look', prompt: 'Look around.', run_in_background: false };
  const task = { tool: 'Agent', input: { ...input, subagent_type: 'general-purpose' } };
  await user.setup(['claude']);
  model.script(task);
  await client('claude', ask('Go on.'));
  expect(['Go on.', BRIEFING, REASON].map((text) => model.count(text, 1))).toEqual([0, 1, 1]);

  await user.setup(['claude', '--hooks', 'file']);
  model.script(read, task, read);
  await client('claude', ask('Go on.'));
  expect([1, 2, 3].map((request) => model.count(ON_FILE, request))).toEqual([1, 0, 1]);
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

test('a correction is found in the transcript, and with hooks it is shown at the stop', async ({
  user,
  client,
  model,
}) => {
  await remember(user, FACT);
  const prompt = (text: string) => client('claude', ask(text));
  model.script();
  await expectLearnt(user, prompt);

  await user.setup(['claude']);
  model.script();
  await prompt('no, we never use moment here, always use date-fns');
  expect([model.count(SUGGESTED, 0), model.count(SUGGESTED)]).toEqual([0, 1]);
});
