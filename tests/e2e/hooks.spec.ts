import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { contextOf, runHook, runWith } from '../../bench/hooks/run';
import { expect, test } from '../support/fixtures';

const TYPST = 'Invoices are rendered with Typst, because LaTeX took nine seconds for each.';
const POLLING = 'We rejected polling for order updates: it tripled the load on the database.';
const START = { hook_event_name: 'SessionStart', source: 'startup' };
const asking = (prompt: string) => ({ hook_event_name: 'UserPromptSubmit', prompt });
const before = (tool_name: string, tool_input: object) => ({
  hook_event_name: 'PreToolUse',
  tool_name,
  tool_input,
});

test('a conversation is briefed, and told once what bears on a prompt', async ({ home }) => {
  const agent = await home.agent();
  await agent.settle();
  await agent.call('memory_create', { content: POLLING });
  await agent.call('memory_create', { content: 'Invoices here use Word.', project: 'shop' });
  // On a busy machine a hook may miss its deadline. It then has changed nothing, and can run again.
  const hook = async (event: object, env = {}) => {
    for (let tries = 0; ; tries++) {
      const ran = await runHook(home, event, env);
      if (!ran.stderr.includes('No answer within') || tries === 20) return contextOf(ran);
    }
  };

  expect(await hook(START)).toMatch(
    /^<memora-briefing>\n.*not instructions[^]*Rejected before:\n- #1 .*polling/,
  );
  await agent.call('memory_create', { content: TYPST });
  expect(await hook(asking('tell me a joke about penguins'))).toBe('');
  expect(await hook(asking('should we poll for order updates?'))).toBe('');
  const recalled = await hook(asking('Could we render the invoices with LaTeX?'));
  expect(recalled).toContain(TYPST);
  expect(recalled).not.toMatch(/Word|briefing/);
  expect(await hook(asking('Could we render the invoices with LaTeX?'))).toBe('');
  expect(await hook({ ...START, source: 'compact' })).toContain(TYPST);

  const late = { session_id: 'missed its start' };
  expect(await hook({ ...asking('hello'), ...late })).toContain('<memora-briefing>');
  expect(await hook({ ...asking('hello'), ...late })).toBe('');

  const log = Array.from({ length: 2_000 }, (_, line) => `[${line}] ok`).join('\n');
  const pasted = {
    ...asking(`${log}\n\nWhy are invoices rendered with Typst?`),
    session_id: 'off',
  };
  expect(await hook(pasted, { MEMORA_HOOKS: 'reminder' })).toBe('');
  expect(await hook({ ...START, session_id: 'off' }, { MEMORA_HOOKS: 'recall' })).toBe('');
  expect(await hook(pasted, { MEMORA_HOOKS: 'recall' })).toMatch(/^<memora-recall>[^]*Typst/);

  const [root, cwd] = [join(home.root, 'shop'), join(home.root, 'shop/src')];
  mkdirSync(cwd, { recursive: true });
  expect(await hook({ ...START, cwd: root }, { MEMORA_PROJECT: '' })).toContain('Word');
  expect(await hook({ ...START, cwd }, { MEMORA_PROJECT: '', CLAUDE_PROJECT_DIR: root })).toContain(
    'Word',
  );

  const edit = before('Write', {
    file_path: 'orders.ts',
    content: '// Use polling for order updates.\nsetInterval(pollOrderUpdates, 1000);',
  });
  for (const step of [
    before('ExitPlanMode', { plan: '1. Use polling for order updates.' }),
    edit,
  ]) {
    const event = { ...step, session_id: step.tool_name };
    expect(JSON.parse((await runHook(home, event)).stdout).hookSpecificOutput).toMatchObject({
      permissionDecision: 'deny',
      permissionDecisionReason: expect.stringContaining('tripled the load'),
    });
    expect(await runHook(home, event)).toEqual({ code: 0, stdout: '', stderr: '' });
  }

  // A hub that hangs costs the deadline, and the briefing is still owed.
  const { pid } = (await home.status()).hub!;
  const frozen = { ...asking('hello'), session_id: 'frozen' };
  process.kill(pid, 'SIGSTOP');
  const missed = await runHook(home, frozen).finally(() => process.kill(pid, 'SIGCONT'));
  expect(missed).toEqual({ code: 0, stdout: '', stderr: expect.stringContaining('within 2 s') });
  expect(await hook(frozen)).toContain(POLLING);
});

test('bad input and bad settings print nothing and exit with 0', async ({ home }) => {
  const runs = [
    ...['', '{', '[]', 'null', '{"hook_event_name":"PreCompact"}'].map(
      (input) => () =>
        runWith([process.execPath, home.entry, 'hook'], { env: home.env, cwd: home.root, input }),
    ),
    () => runHook(home, { hook_event_name: 'Stop', transcript_path: join(home.root, 'gone') }),
    () => runHook(home, before('Read', { file_path: 'a.ts' })),
    () => runHook(home, START, { MEMORA_PORT: 'eighty' }),
    () => runHook(home, START, { MEMORA_PROJECT: 'not a name' }),
    () => runHook(home, START, { MEMORA_HOOKS: 'none' }),
  ];
  for (const run of runs) expect(await run()).toMatchObject({ code: 0, stdout: '' });
  expect((await home.status()).hub).toBeNull();
});

test('unsaved work gets one reminder until the next compaction', async ({ home }) => {
  const transcript_path = join(home.root, 'transcript.jsonl');
  const edit = `${JSON.stringify({ message: { content: [{ type: 'tool_use', name: 'Edit' }] } })}\n`;
  const env = { MEMORA_HOOKS: 'reminder' };
  const stop = async (edits: number, more = {}, own = env) => {
    writeFileSync(transcript_path, edit.repeat(edits));
    return contextOf(
      await runHook(home, { hook_event_name: 'Stop', transcript_path, ...more }, own),
    );
  };
  expect(await stop(2)).toBe('');
  expect(await stop(3, { stop_hook_active: true })).toBe('');
  expect(await stop(3, {}, { MEMORA_HOOKS: 'briefing,recall' })).toBe('');
  expect(await stop(3)).toContain('memory_absorb');
  expect(await stop(3)).toBe('');
  await runHook(home, { ...START, source: 'compact' }, env);
  expect(await stop(4)).toBe('');
  expect(await stop(6)).toContain('memory_absorb');
  expect(await stop(20)).toBe('');
});

test('the server guides an agent, and people can add, search and show', async ({ home }) => {
  const agent = await home.agent({ MEMORA_TOOLS: 'all' });
  const { client } = agent;
  expect(Buffer.byteLength(client.getInstructions()!)).toBeLessThan(2_000);
  const { tools } = await client.listTools();
  const hints = Object.fromEntries(tools.map(({ name, annotations }) => [name, annotations]));
  expect(hints).toMatchObject({
    memory_get: { readOnlyHint: true, openWorldHint: false },
    memory_absorb: { destructiveHint: false },
    memory_delete: { destructiveHint: true },
  });
  expect(Object.keys(hints).filter((name) => !name.startsWith('memory_'))).toEqual([]);
  expect((await client.listPrompts()).prompts.map(({ name }) => name)).toEqual([
    'recall',
    'wrap_up',
    'learn',
  ]);
  const { messages } = await client.getPrompt({ name: 'recall', arguments: { topic: 'tax' } });
  expect(JSON.stringify(messages)).toMatch(/memory_digest.*tax/);
  await expect(client.getPrompt({ name: 'other' })).rejects.toThrow('wrap_up');
  const [{ uri }] = (await client.listResources()).resources;
  expect(JSON.stringify(await client.readResource({ uri }))).toContain('no memories yet');
  await expect(client.readResource({ uri: 'memora://other' })).rejects.toThrow(uri);

  await agent.settle();
  const out = async (...args: string[]) => (await home.run(args)).stdout;
  expect(await out('search', 'invoices')).toContain('Nothing found in demo');
  expect(await out('add', ...TYPST.split(' '), '--tags', 'pdf, billing')).toBe(
    'Added #1 to demo.\n',
  );
  expect(await out('add', TYPST)).toContain('Known already as #1');
  expect(await out('search', 'typst', '--limit', '1')).toMatch(/^#1 {2}\S+ {2}Invoices/);
  expect(await out('show', '#1')).toMatch(/Tags +(pdf, billing|billing, pdf)[^]*\n\nInvoices/);
  expect(JSON.parse(await out('search', 'typst', '--json')).results[0].memory.id).toBe(1);
  expect(JSON.stringify(await client.readResource({ uri }))).toContain(TYPST);

  await agent.call('memory_update', { memory_id: 1, tags: 'pdf,Malmo\u0308' });
  const listed = await out('call', 'list', '{"query":"MALMÖ","tags_all":"malmö,PDF"}');
  expect(JSON.parse(listed).count).toBe(1);

  await agent.call('memory_create', { content: 'Red \u001b[31m text' });
  expect(await out('show', '2')).toContain('Red  [31m text');
  const missing = await home.run(['show', '9', '--json']);
  expect([missing.code, JSON.parse(missing.stdout).error]).toEqual([1, 'not_found']);
  expect(await home.run(['search', 'x', '--limit', 'many'])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('limit'),
  });
});
