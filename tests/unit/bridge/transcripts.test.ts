import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { asLines, claude, codex } from '../../../bench/learn/records';
import { gitIn } from '../../../bridge/repository/git';
import { findTranscripts } from '../../../bridge/transcripts/find';
import { emptyTally, lastExchange, passagesIn } from '../../../bridge/transcripts/read';
import { git, makeFolder, makeRepository, write } from '../../support/git';

const REPLY = 'I will replace the database with a mock, so that the tests run without it.';
let root: string;

beforeEach(() => void (root = realpathSync(mkdtempSync(join(tmpdir(), 'memora-')))));
afterEach(() => rmSync(root, { recursive: true }));

async function read(content: string | Uint8Array) {
  const [tally, passages] = [emptyTally(), [] as any[]];
  write(root, { 'a.jsonl': content });
  for await (const one of passagesIn(join(root, 'a.jsonl'), (cwd) => cwd === '/shop', tally))
    passages.push(one);
  const prompts = passages.filter(({ from }) => from === 'prompt').map(({ text }) => text);
  return { tally, passages, prompts };
}

test.each([claude, codex])(
  'a prompt has its time, what it answers and an interruption',
  async (make) => {
    const c = make('/shop', 'abc');
    const lines = asLines([
      ...c.start,
      c.reply(REPLY),
      c.output('no'),
      c.interruption,
      c.prompt('nein, größer'),
    ]);
    const at = Date.parse('2025-06-01T10:00:00Z');
    const expected = [
      { from: 'reply', ref: 'abc', at, text: REPLY },
      { from: 'prompt', ref: 'abc', at, text: 'nein, größer', before: REPLY, interrupted: true },
    ];
    expect((await read(lines)).passages).toEqual(expected);
    expect(await lastExchange(join(root, 'a.jsonl'), 'nein, größer')).toEqual({
      before: REPLY,
      interrupted: true,
    });

    const saved = await read(`\ufeff${lines.replaceAll('\n', '\r\n\r\n').trimEnd()}`);
    expect(saved).toMatchObject({ passages: expected, tally: { broken: 0, unknown: 0 } });
  },
);

test('in Claude Code, only what a person typed is a prompt', async () => {
  const c = claude('/shop');
  const not = (more: object) => ({ ...c.prompt('never do that'), ...more });
  const queued = (attachment: object) => ({
    type: 'attachment',
    attachment: { type: 'queued_command', ...attachment },
  });
  const refusal = `The user doesn't want to proceed with this tool use. To tell you how to proceed, the user said:\nuse the queue`;
  const { prompts, tally } = await read(
    asLines([
      c.prompt('typed'),
      ...[{ isMeta: true }, { isSidechain: true }, { isCompactSummary: true }].map(not),
      not({ origin: { kind: 'task-notification' } }),
      c.output('never do that'),
      c.output(refusal),
      c.prompt('<command-name>/clear</command-name>'),
      c.prompt('<task-notification>never do that</task-notification>'),
      c.prompt('<system-reminder>never do that</system-reminder>\nafter a reminder'),
      queued({ prompt: 'mid-turn' }),
      queued({ prompt: 'never do that', commandMode: 'task-notification' }),
      not({ message: { content: [{ type: 'tool_result', is_error: true, content: refusal }] } }),
    ]),
  );
  expect(prompts).toEqual(['typed', 'after a reminder', 'mid-turn', 'use the queue']);
  expect(tally.unknown).toBe(0);
});

test('in Codex, neither injected text nor a subagent’s task is', async () => {
  const c = codex('/shop');
  const records = [
    c.prompt('<environment_context>never</environment_context>'),
    c.prompt('# AGENTS.md instructions for /shop\n\nNever use npm.'),
    { type: 'response_item', payload: { type: 'message', role: 'developer', content: 'never' } },
    c.prompt('<skill>\n<name>deploy</name>\nNever deploy on Fridays.\n</skill>'),
    ...['<image>', '<image name=[Image #1]>', '</image>'].map(c.prompt),
    { type: 'event_msg', payload: { type: 'user_message', message: 'typed' } },
    c.prompt('# Context from my IDE setup:\n\nnever\n## My request for Codex:\ntyped'),
  ];
  expect((await read(asLines([...c.start, ...records]))).prompts).toEqual(['typed']);
  const subagent = { type: 'session_meta', payload: { cwd: '/shop', source: { subagent: {} } } };
  expect((await read(asLines([subagent, ...records]))).prompts).toEqual([]);
});

test('what cannot be read is counted, and the rest is still read', async () => {
  const c = claude('/shop');
  const odd = [
    { type: 'hologram' },
    { type: 'user', message: 7 },
    { type: 'response_item', payload: { type: 'hologram' } },
  ];
  const long = c.output('x'.repeat(17 * 2 ** 20));
  const { prompts, tally } = await read(
    asLines([c.prompt('a'), '{"type":"us', 'null', ...odd, long, c.prompt('b')]) + '{"cut',
  );
  expect(prompts).toEqual(['a', 'b']);
  expect(tally).toMatchObject({ conversations: 1, unknown: 3, broken: 3, oversized: 1 });
});

test('a repository has the conversations of its worktrees and subfolders, and no others', async () => {
  const shop = makeRepository(join(root, 'shop'));
  git(shop, 'worktree', 'add', join(root, 'elsewhere'));
  const places = {
    top: shop,
    subfolder: makeFolder(join(shop, 'admin')),
    deleted: join(shop, 'gone'),
    worktree: join(root, 'elsewhere'),
    neighbour: makeFolder(join(root, 'shop-admin')),
    nested: makeRepository(join(shop, 'vendor', 'lib')),
    above: root,
  };
  for (const [name, cwd] of Object.entries(places)) {
    for (const c of [claude(cwd, name), codex(cwd, name)])
      write(root, { [c.path]: asLines([...c.start, c.prompt('hello')]) });
  }
  write(root, { 'archived_sessions/rollout-old.jsonl.zst': '' });

  const env = { CLAUDE_CONFIG_DIR: root, CODEX_HOME: root };
  const { paths, isOurs, compressed } = await findTranscripts(
    gitIn(places.subfolder),
    places.subfolder,
    env,
  );
  const found: string[] = [];
  for (const path of paths)
    for await (const { ref } of passagesIn(path, isOurs, emptyTally())) found.push(ref);
  const ours = ['top', 'subfolder', 'deleted', 'worktree'];
  expect(found.sort()).toEqual([...ours, ...ours].sort());
  expect(compressed).toBe(1);
});
