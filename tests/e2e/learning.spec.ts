import { execFileSync } from 'node:child_process';
import { realpathSync } from 'node:fs';
import { join } from 'node:path';
import { contextOf, runHook } from '../../bench/hooks/run';
import { asLines, claude } from '../../bench/learn/records';
import { button, expectAccessible, openView } from '../support/app';
import { expect, test } from '../support/fixtures';
import { git, makeRepository, write } from '../support/git';

const CAUSE =
  'Fix lost carts\n\nRedis evicts keys under memory pressure, so carts silently vanished.';

test('corrections and history wait as suggestions until they are made into notes', async ({
  home,
  openTab,
}) => {
  const root = makeRepository(realpathSync(home.root));
  git(root, 'commit', '--allow-empty', '-m', CAUSE, '--date=2021-03-04T05:06:07Z');
  const talk = claude(root);
  write(join(root, 'claude'), {
    [talk.path]: asLines([talk.prompt("don't use moment, we always use date-fns here"), 'broken']),
  });
  const env = { CLAUDE_CONFIG_DIR: join(root, 'claude'), CODEX_HOME: join(root, 'codex') };
  const learn = async (...flags: string[]) =>
    JSON.parse((await home.run(['learn', '--json', ...flags], env)).stdout);
  const page = await openTab();
  const agent = await home.agent();
  await agent.settle();

  const hook = async (event: object, MEMORA_HOOKS = 'capture') =>
    contextOf(await runHook(home, event, { MEMORA_HOOKS }));
  const say = (prompt: string) => ({ hook_event_name: 'UserPromptSubmit', prompt });
  await hook(say('no, we never use tabs here'), 'reminder');
  // On a busy machine a hook may miss its deadline.
  await expect(async () => {
    expect(await hook(say("no, we don't mock the database here, said the zebra"))).toBe('');
    expect(await hook({ hook_event_name: 'Stop' })).toMatch(
      /^<memora-suggestions>\n.*\n.*zebra.*\n<\//,
    );
  }).toPass();

  expect(await learn('--dry-run')).toMatchObject({
    passages: [{ kind: 'fix' }],
    transcripts: null,
  });
  expect(await learn('--limit', '0')).toMatchObject({
    message: expect.stringContaining('--limit'),
  });
  expect(await learn('--transcripts')).toMatchObject({
    passages: [{ kind: 'correction' }, { kind: 'fix', date: '2021-03-04T05:06:07.000Z' }],
    transcripts: { conversations: 1, broken: 1 },
  });
  expect((await learn('--transcripts')).passages).toEqual([]);
  expect((await agent.call('memory_hybrid_search', { query: 'zebra carts' })).results).toEqual([]);

  const { messages } = await agent.client.getPrompt({ name: 'learn' });
  const [source] = /commit \w+ of [\d :-]+/.exec((messages[0]!.content as any).text)!;
  await agent.call('memory_absorb', {
    facts: ['An eviction cache is no place for baskets.'],
    source,
  });

  await openView(page, 'Review');
  await page.getByRole('link', { name: 'See 2 suggestions' }).click();
  const cards = page.getByRole('article');
  await cards.filter({ hasText: 'moment' }).getByRole('button', { name: 'Make a note' }).click();
  await page.getByRole('textbox', { name: 'Content' }).fill('Dates are handled with date-fns.');
  await expectAccessible(page);
  await button(page, 'Save').click();
  await expect(cards).toHaveCount(1);
  await cards.getByRole('button', { name: 'Dismiss' }).click();
  await expect(page.getByText('No suggestions')).toBeVisible();

  expect((await agent.call('memory_list', {})).memories).toMatchObject([
    { content_preview: 'Dates are handled with date-fns.', created_at: '2025-06-01 10:00:00' },
    { metadata: { source }, created_at: '2021-03-04 05:06:07' },
  ]);
  expect(() => execFileSync('grep', ['-rqF', 'said the zebra', home.dir])).toThrow();
});
