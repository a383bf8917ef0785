/** The bridge's side of the hooks, with an engine that is scripted. `tests/e2e/hooks.spec.ts` has the real one. */
import { appendFileSync, mkdirSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { readConfig } from '../../../bridge/config';
import { readEvent } from '../../../bridge/hook/event';
import { listOf, parseFeatures } from '../../../bridge/hook/features';
import { outputOf } from '../../../bridge/hook/output';
import { Place } from '../../../bridge/hook/place';
import { respond } from '../../../bridge/hook/respond';
import { Turn } from '../../../bridge/hook/turn';
import { unsavedWork } from '../../../bridge/hook/work';
import { git } from '../../support/git';

let root: string, shop: string, asked: [string, any][];

/** Each word in capitals stands for a note, and one that starts with BAD for a rejection. */
beforeEach(() => {
  root = mkdtempSync(join(tmpdir(), 'memora-'));
  mkdirSync((shop = join(root, 'shop')));
  asked = [];
  vi.stubEnv('MEMORA_PROJECT', 'shop');
  vi.stubEnv('CLAUDE_PROJECT_DIR', '');
  vi.spyOn(Turn.prototype, 'ask').mockImplementation(async (tool, args: any): Promise<any> => {
    asked.push([tool, args]);
    if (tool === 'hook_briefing') return { text: 'BRIEFING', keys: ['BRIEFING'] };
    const { shown = [], ...rest } = args;
    const words = JSON.stringify(rest).match(/\b[A-Z]{3,}\b/g) ?? [];
    const keys = [...new Set(words)].filter((word) => !shown.includes(word));
    return { text: keys.join(' '), keys, stop: args.edit && keys.join().includes('BAD') };
  });
});
afterEach(() => {
  vi.restoreAllMocks();
  vi.unstubAllEnvs();
  rmSync(root, { recursive: true });
});

async function run(raw: object, features = 'briefing,recall,reminder') {
  const event = readEvent({ session_id: 'one', cwd: shop, ...raw });
  if (!event) return undefined;
  const config = readConfig({ MEMORA_HOME: join(root, 'home') });
  const output = outputOf(event, await respond(event, parseFeatures(features, 'test'), config));
  return output ? (JSON.parse(output).hookSpecificOutput ?? JSON.parse(output)) : undefined;
}

const before = (tool_name: string, tool_input: object, more = {}) => ({
  hook_event_name: 'PreToolUse',
  tool_name,
  tool_input,
  ...more,
});
const plan = (text: string, more = {}) => before('ExitPlanMode', { plan: text }, more);
const read = (name: string, more = {}) => before('Read', { file_path: join(shop, name) }, more);
const write = (content: string) => before('Write', { file_path: join(shop, 'a.ts'), content });
const prompt = (text: string, more = {}) => ({
  hook_event_name: 'UserPromptSubmit',
  prompt: text,
  ...more,
});
const context = (additionalContext: string) => ({
  hookEventName: expect.any(String),
  additionalContext,
});
const refusal = (note: string) => ({
  hookEventName: 'PreToolUse',
  permissionDecision: 'deny',
  permissionDecisionReason: expect.stringMatching(`^${note}\n.*the second try passes`),
});

function rollout(...items: object[]) {
  const transcript_path = join(root, 'rollout-1.jsonl');
  const lines = items.map((item) => ({ payload: { type: 'item_completed', turn_id: 't', item } }));
  writeFileSync(transcript_path, lines.map((line) => `${JSON.stringify(line)}\n`).join(''));
  return { transcript_path, turn_id: 't' };
}

describe('a plan or an edit', () => {
  test.each([plan, write])('is sent back once, and its second try passes', async (step) => {
    expect(await run(step('nothing of note'))).toBeUndefined();
    expect(await run(step('use BAD'))).toEqual(refusal('BAD'));
    expect(await run(step('use BAD and BADDER'))).toEqual(context('BADDER'));
    expect(await run(step('use BAD'))).toBeUndefined();
    expect(await run(step('use BADDEST'))).toEqual(refusal('BADDEST'));
    await run(prompt('think again'), 'recall');
    expect(await run(step('use BADLY'))).toEqual(refusal('BADLY'));
  });

  test('is never refused while that cannot be recorded, and prompts still recall', async () => {
    mkdirSync(join(root, 'home'));
    writeFileSync(join(root, 'home/conversations'), '');
    for (let round = 0; round < 2; round++) {
      expect(await run(plan('use BAD'))).toEqual(context('BAD'));
      expect(await run(prompt('about TAX'))).toEqual(context('TAX'));
    }
    expect(await run({ hook_event_name: 'SessionStart' })).toEqual(context('BRIEFING'));
  });

  test('is judged by what it adds', async () => {
    writeFileSync(join(shop, 'a.ts'), 'old\r\nkept\r\n');
    const file_path = join(shop, 'a.ts');
    const change = { old_string: 'old\nkept', new_string: '  kept\nnew' };
    const command = `apply_patch <<'EOF'\n*** Begin Patch\n*** Update File: a.ts\n@@\n near\n-old\n-kept\n+  kept\n+new\n*** Add File: ../elsewhere.ts\n+other\n*** End Patch\nEOF`;
    for (const event of [
      before('Edit', { file_path, ...change }),
      before('MultiEdit', { file_path, edits: [change] }),
      before('Write', { file_path, content: 'kept\r\nnew' }),
      before('NotebookEdit', { notebook_path: file_path, new_source: 'new' }),
      before('apply_patch', { command }),
      before('Bash', { command }),
    ]) {
      asked = [];
      await run(event);
      expect(asked).toMatchObject([['hook_file', { paths: ['a.ts'], edit: 'new' }]]);
    }
  });

  test('of Codex is its open steps, or the plan with which its turn ends', async () => {
    const steps = [
      { step: 'use BADLY', status: 'completed' },
      { step: 'use BAD', status: 'pending' },
    ];
    expect(await run(before('update_plan', { plan: steps }))).toEqual(refusal('BAD'));
    await run(prompt('plan it anew'), 'recall');
    const stop = { hook_event_name: 'Stop', ...rollout({ type: 'Plan', text: 'use BADDER' }) };
    expect(await run({ ...stop, turn_id: 'later' })).toBeUndefined();
    expect(await run(stop)).toEqual({
      decision: 'block',
      reason: expect.stringMatching(/^BADDER/),
    });
    expect(await run({ ...stop, stop_hook_active: true })).toBeUndefined();
  });
});

describe('what was shown', () => {
  test('is kept for each subagent, and until a compaction', async () => {
    const sub = { agent_id: 'a1' };
    expect(await run(read('TAX.ts'))).toEqual(context('TAX'));
    expect(await run(read('TAX.ts'))).toBeUndefined();
    expect(await run({ hook_event_name: 'SubagentStart', ...sub })).toEqual(context('BRIEFING'));
    expect(await run({ hook_event_name: 'SubagentStart', ...sub })).toBeUndefined();
    expect(await run(read('TAX.ts', sub))).toEqual(context('TAX'));
    await run({ hook_event_name: 'SessionStart', source: 'resume' });
    expect(await run(read('TAX.ts'))).toBeUndefined();
    await run({ hook_event_name: 'SessionStart', source: 'compact' });
    expect(await run(read('TAX.ts'))).toEqual(context('TAX'));
    expect(await run(read('TAX.ts', sub))).toBeUndefined();
  });

  test('is neither lost nor doubled by hooks side by side, or by a line cut short', async () => {
    const names = ['ONE', 'TWO', 'ONE', 'SIX'];
    const all = () => Promise.all(names.map((name) => run(read(`${name}.ts`))));
    expect((await all()).map((said) => said?.additionalContext)).toEqual([
      'ONE',
      'TWO',
      undefined,
      'SIX',
    ]);
    const folder = join(root, 'home/conversations');
    appendFileSync(join(folder, readdirSync(folder)[0]!), '\n{"shown":["x');
    await run(read('TEN.ts'));
    names.push('TEN');
    expect((await all()).filter(Boolean)).toEqual([]);
  });
});

test.each([
  prompt('<task-notification>TAX is done</task-notification>'),
  prompt('\n[SYSTEM NOTIFICATION - NOT USER INPUT] TAX'),
  prompt('TAX', { source: 'system' }),
  prompt('TAX', { source: 'loop_wakeup' }),
  before('Bash', { command: 'ls TAX' }),
  before('Read', { file_path: '/elsewhere/TAX.ts' }),
  before('Edit', { file_path: 7, new_string: null }),
  { hook_event_name: 'PreToolUse', tool_name: 'ExitPlanMode', tool_input: null },
  { hook_event_name: 'PostToolUse', tool_name: 'Bash', tool_response: { stdout: 'TAX' } },
  { hook_event_name: 'PostToolUseFailure', tool_name: 'Bash', error: 'TAX', is_interrupt: true },
])('the engine is not asked about %j', async (event) => {
  expect([await run(event), asked]).toEqual([undefined, []]);
});

test('a failed command brings its cause, and one of Codex that read a file its notes', async () => {
  const failed = { hook_event_name: 'PostToolUseFailure', tool_name: 'Bash', error: 'no DNS' };
  expect(await run(failed)).toEqual(context('DNS'));
  const ran = (id: string, exit_code: number, parsed_cmd = [] as object[]) => ({
    ...{ type: 'CommandExecution', id, exit_code, parsed_cmd },
    cwd: `file://${shop}`,
  });
  const reading = [{ type: 'read', path: 'src/TAX.ts' }];
  const codex = rollout(ran('bad', 2), ran('good', 0), ran('read', 0, reading));
  const after = (tool_use_id: string, tool_response: string) =>
    run({
      hook_event_name: 'PostToolUse',
      tool_name: 'Bash',
      tool_use_id,
      tool_response,
      ...codex,
    });
  expect(await after('good', 'no TLS')).toBeUndefined();
  expect(await after('bad', 'no TLS')).toEqual(context('TLS'));
  expect(await after('unrecorded', 'no SSH')).toEqual(context('SSH'));
  expect(await after('read', 'code')).toEqual(context('TAX'));
});

test('Codex is reminded in its own format, unless it has saved', async () => {
  const patch = { type: 'FileChange', id: '1', status: 'completed', changes: { a: 1, b: 1, c: 1 } };
  const save = { type: 'McpToolCall', id: '2', status: 'completed', tool: 'memory_absorb' };
  const work = (...items: object[]) => unsavedWork(rollout(...items).transcript_path, 0).edits;
  expect([work(patch), work(patch, save), work(patch, { ...save, status: 'failed' })]).toEqual([
    3, 0, 3,
  ]);
  expect(await run({ hook_event_name: 'Stop', ...rollout(patch) })).toEqual({
    decision: 'block',
    reason: expect.stringContaining('memory_absorb'),
  });
});

test('paths start at the top of the checkout, or of a worktree of it', () => {
  git(shop, 'init');
  git(shop, 'commit', '--allow-empty', '-m', 'first');
  git(shop, 'worktree', 'add', '.claude/worktrees/try');
  for (const folder of ['src', 'theme']) mkdirSync(join(shop, folder));
  git(join(shop, 'theme'), 'init');
  symlinkSync(shop, join(root, 'link'));
  const place = new Place(join(root, 'link/src'));
  const paths = ['new/a.ts', '../.claude/worktrees/try/b.ts', '../theme/c.ts', '../..d', root];
  expect(paths.map((path) => place.pathOf(path))).toEqual([
    'src/new/a.ts',
    'b.ts',
    'theme/c.ts',
    '..d',
    undefined,
  ]);
});

test('the project that is kept for a folder follows its remote', () => {
  vi.stubEnv('MEMORA_PROJECT', '');
  const project = () => new Place(shop).project(join(root, 'home'), false);
  expect(project()).toMatchObject({ name: 'shop' });
  git(shop, 'init');
  git(shop, 'remote', 'add', 'origin', 'https://example.com/acme/store.git');
  expect(project()).toMatchObject({ name: 'store' });
  vi.stubEnv('PATH', '');
  expect(project()).toMatchObject({ name: 'store' });
});

test('each feature can be left out, and recall stands for four', async () => {
  expect(parseFeatures('recall', 'test')).toEqual(['prompt', 'plan', 'file', 'failure']);
  for (const list of ['all', 'none', 'briefing,recall', 'plan,capture'])
    expect(listOf(parseFeatures(list, 'test'))).toBe(list);
  for (const event of [plan('BAD'), write('BAD'), read('TAX')])
    expect(await run(event, 'prompt,failure')).toBeUndefined();
});
