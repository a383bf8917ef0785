import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { storeAll } from '../../bench/eval/retrieval';
import { findBrowsers, isShell } from '../../bridge/browser/find';
import { readConfig } from '../../bridge/config';
import { expect, test } from '../support/fixtures';

test('the profile is kept when a shell follows a whole browser, and back', async ({ home }) => {
  const found = findBrowsers({ ...readConfig(), browser: undefined });
  const [shell, whole] = [found.find(isShell), found.find((path) => !isShell(path))];
  test.skip(!shell || !whole, 'needs a headless shell and a whole browser');
  for (const [held, MEMORA_BROWSER] of [whole, shell, whole].entries()) {
    const agent = await home.agent({ MEMORA_BROWSER });
    expect((await agent.call('memory_list', {})).count).toBe(held);
    await agent.call('memory_create', { content: `Written by browser ${held}` });
    await home.stop();
    // So that only the profile has them.
    rmSync(join(home.dir, 'journal'), { recursive: true });
  }
});

test('the multilingual embedder takes over, and finds across languages', async ({ home }) => {
  const agent = await home.agent();
  const ids = await storeAll(agent, 'demo', [
    'Die Datenbank wird jede Nacht gesichert.',
    'Пароли хранятся в виде хешей.',
    '会议室在三楼。',
  ]);
  await home.configure('embedder', 'multilingual');
  const search = (query: string) => agent.call('memory_semantic_search', { query });
  expect((await search('Datenbank')).results[0].memory.id).toBe(ids[0]);
  await agent.settle();

  const queries = [
    'nightly database backup',
    'how are passwords stored',
    'where is the meeting room',
  ];
  for (const [place, query] of queries.entries()) {
    const [best, next, last] = (await search(query)).results;
    expect(best.memory.id).toBe(ids[place]);
    // The scale of the default embedder, on which the thresholds rest. The raw model gives any two
    // texts about 0.75. Stored passwords and a saved database are akin, but neither is to a room.
    expect(best.score).toBeGreaterThan(Math.max(0.4, next.score + 0.15));
    expect((place === 2 ? next : last).score).toBeLessThan(0.35);
  }
});
