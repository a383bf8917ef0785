import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { loadedBy } from '../../../bridge/hook/loaded';
import { Place } from '../../../bridge/hook/place';
import { keyOf } from '../../../src/lib/features/recall/notes';
import { estimateTokens } from '../../../src/lib/features/results/paging';
import { DAY_MS } from '../../../src/lib/shared/time';
import { createReplica } from '../../support/replica';

const person = (r, tool: string, args = {}) => r.call('', args, { tool, caller: 'person' });
const briefing = (r, args = {}) => person(r, 'hook_briefing', args);
const many = (r, count: number, textOf: (n: number) => string) =>
  r.call('create_batch', {
    entries: Array.from({ length: count }, (_, n) => ({ content: textOf(n) })),
  });

const RULE = `Never run a migration on Friday, because ${'nobody is there to watch it and '.repeat(12)}the weekend is long.`;
const REASON = `It served ${'old prices and '.repeat(20)}lost two orders.`;

test('an old rule comes first and uncut, and a reason whole or not at all', async () => {
  const r = createReplica();
  await r.add(RULE);
  r.clock.now += 400 * DAY_MS;
  await many(r, 30, (n) => `Tried caching list ${n} to speed it up. ${REASON}`);
  await many(r, 450, (n) => `We chose queue ${n} because it is cheap.`);
  await r.call('create_todo', { content: 'Write the runbook.' });

  const { text, keys } = await briefing(r);
  const lines = text.split('\n');
  expect(estimateTokens(text)).toBeLessThanOrEqual(1_500);
  expect(lines.slice(2, 5)).toEqual([
    'Standing rules:',
    expect.stringContaining(RULE),
    expect.stringMatching(/^Rejected before \(\d+ of 30\):/),
  ]);
  const rejections = lines.filter((line) => line.includes('Tried caching'));
  expect(rejections.length).toBeGreaterThan(2);
  for (const line of rejections)
    expect(line).toMatch(/^- #\d+ \(\d{4}-\d\d-\d\d\) .*two orders\.$/);
  expect(text).toMatch(/Open TODOs:[^]*Decisions:/);
  expect(keys).toContain(keyOf(r.store.present.require(1), RULE));

  const short = (await briefing(r, { subagent: true })).text;
  expect(estimateTokens(short)).toBeLessThanOrEqual(600);
  expect(short).toMatch(/Standing rules:[^]*Rejected before/);
  expect(short).not.toMatch(/TODOs|Decisions/);
});

test('a pinned note comes before any number of rules', async () => {
  const r = createReplica();
  await r.add('Staging is shared with the sales team.');
  await person(r, 'memory_pin', { memory_id: 1 });
  await many(r, 420, (n) => `Never import module ${n} from a test.`);
  expect((await briefing(r)).text).toMatch(
    /Standing rules \(\d+ of 421\):\n- #1 .*sales team\. \[pinned\]\n/,
  );
});

test('of a long note it quotes the rejection, and a rule with its lead-in', async () => {
  const r = createReplica();
  const filler = 'The admin pages are served from the same host as the shop. '.repeat(10);
  const tried = 'Tried polling for order updates. It tripled the load, so we dropped it.';
  await r.add(`${filler}${tried}`);
  await r.add(`Never do any of the following:\n- Push to main\n- Skip the hooks\n\n${filler}`);
  const { text, keys } = await briefing(r);
  expect(text).toContain(`… ${tried}`);
  expect(text).toContain('Never do any of the following: Push to main Skip the hooks');
  expect(text.split('admin pages').length).toBeLessThan(4);
  const first = r.store.present.require(1);
  expect(keys).toContain(keyOf(first, 'Tried polling for order updates.'));
});

test('a status fades from briefings and contexts, and is still found', async () => {
  const r = createReplica();
  await r.add('Still working on the importer, three tests fail.');
  await r.add('The importer reads CSV.');
  expect((await briefing(r)).ids.sort()).toEqual([1, 2]);
  r.clock.now += 15 * DAY_MS;
  expect((await briefing(r)).ids).toEqual([2]);
  expect((await r.call('context')).hits.map(({ id }) => id)).toEqual([2]);
  expect((await r.call('hybrid_search', { query: 'importer tests' })).results[0].memory.id).toBe(1);
});

describe('what the client has loaded', () => {
  test.each([
    [{}, [1, 2, 3, 4]],
    [{ client: 'claude-code' }, [2, 3, 4]],
    [{ client: 'claude-code', loaded: ['AGENTS.md', 'docs/style.md'] }, [3]],
    [{ client: 'codex' }, [1, 3, 4]],
    [{ client: 'codex', loaded: ['AGENTS.override.md'] }, [1, 2, 3, 4]],
  ])('is left out for %j', async (reader, expected) => {
    const r = createReplica();
    for (const rule_file of ['CLAUDE.md', 'AGENTS.md', '.cursorrules', 'docs/style.md'])
      await r.add(`Always read ${rule_file} first.`, { metadata: { rule_file } });
    await r.add('Always use vitest.', {
      metadata: { rule_file: 'web/GEMINI.md', applies_to: ['web/'] },
    });
    expect((await briefing(r, reader)).ids.sort()).toEqual(expected);
  });

  test.each([
    ['claude-code', { 'AGENTS.md': 'a' }, ['AGENTS.md']],
    ['claude-code', { 'AGENTS.md': 'a', 'CLAUDE.md': '`@AGENTS.md`' }, ['CLAUDE.md']],
    ['claude-code', { 'AGENTS.md': 'a', 'CLAUDE.md': '->AGENTS.md' }, ['AGENTS.md']],
    [
      'claude-code',
      {
        'CLAUDE.md': '\uFEFF@docs/a.md\r\n@gone.md @docs',
        'docs/a.md': '@b.md',
        'docs/b.md': '@a.md',
      },
      ['CLAUDE.md', 'docs/a.md', 'docs/b.md'],
    ],
    ['codex', { 'AGENTS.md': '@b.md', 'b.md': '', 'CLAUDE.md': 'a' }, ['AGENTS.md']],
    [
      'claude-code',
      {
        '.claude/rules/all.md': '@../../a.md',
        '.claude/rules/web.md': '---\npaths: web/**\n---\n@../../b.md',
        'a.md': '',
        'b.md': '',
      },
      ['.claude/rules/all.md', 'a.md'],
    ],
    [
      'claude-code',
      { 'AGENTS.md': '', 'web/CLAUDE.md': '@a.md', 'web/a.md': '', 'api/CLAUDE.md': '' },
      ['web/CLAUDE.md', 'web/a.md'],
      'web',
    ],
    [
      'codex',
      { 'AGENTS.md': '', 'web/AGENTS.md': '', 'web/AGENTS.override.md': '' },
      ['AGENTS.md', 'web/AGENTS.override.md'],
      'web',
    ],
  ])('for %s in %j is %j', async (client, files, expected, start = '') => {
    const root = realpathSync(mkdtempSync(join(tmpdir(), 'memora-')));
    onTestFinished(() => rmSync(root, { recursive: true }));
    mkdirSync(join(root, '.git'));
    for (const [name, text] of Object.entries(files)) {
      mkdirSync(dirname(join(root, name)), { recursive: true });
      if (text.startsWith('->')) symlinkSync(text.slice(2), join(root, name));
      else writeFileSync(join(root, name), text);
    }
    expect(await loadedBy(client, new Place(join(root, start)))).toEqual(expected);
  });
});
