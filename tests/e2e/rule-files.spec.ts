import { join } from 'node:path';
import { contextOf, runHook } from '../../bench/hooks/run';
import { button, openView } from '../support/app';
import { expect, test } from '../support/fixtures';
import { makeRepository, write } from '../support/git';

test('rule files are imported, followed by a hook and a server, and known to the app', async ({
  home,
  openTab,
}) => {
  const shop = write(makeRepository(join(home.root, 'shop')), {
    'CLAUDE.md': '@AGENTS.md',
    'AGENTS.md': '- Always use npm.\n- Always sign commits.',
    'web/CLAUDE.md': 'Run the tests with vitest.',
    'api/CLAUDE.md': 'Run the tests with pytest.',
    'docs/deploy.md': '# Deploy\n\nEvery evening.',
    '.venv/README.md': 'Not ours.',
  });
  const env = { MEMORA_PROJECT: '' };
  const { stdout } = await home.run(['import', 'shop'], env);
  expect(stdout).toContain('Added 4 memories and 1 document to shop.');
  expect(stdout).toContain('Rule files are followed');
  expect(stdout).not.toContain('Conflicts');

  write(shop, { 'AGENTS.md': '- Always use pnpm.' });
  const start = { hook_event_name: 'SessionStart', source: 'startup', cwd: shop };
  const briefing = async () => contextOf(await runHook(home, start, env));
  const afterStart = async () => {
    // Claude Code reads the file itself.
    expect(await briefing()).not.toContain('Always');
    return (await home.run(['call', 'list', '{"project":"shop"}'], env)).stdout;
  };
  await expect.poll(afterStart).toContain('Always use pnpm.');
  expect(await afterStart()).not.toContain('sign commits');

  write(shop, { 'web/CLAUDE.md': 'Run the tests with jest.' });
  const agent = await home.agent(env, shop);
  const listed = async () => JSON.stringify(await agent.call('memory_list', { query: 'web/' }));
  await expect.poll(listed).toContain('In web/: Run the tests with jest.');
  expect(await listed()).not.toContain('vitest');

  const page = await openTab();
  await openView(page, 'Import and export');
  await page.locator('input[webkitdirectory]').setInputFiles(shop);
  await expect(page.getByText('This would add 0 memories')).toBeVisible();
  await expect(page.getByText('4 already there')).toBeVisible();
  await button(page, 'Cancel').click();

  await home.run(['import', 'shop', '--no-follow'], env);
  write(shop, { 'AGENTS.md': '' });
  expect(await afterStart()).toContain('Always use pnpm.');
});
