import { MadeUpStore } from '../../bench/made-up-store';
import { button, clickNode, drawn, expectAccessible, openView, rows } from '../support/app';
import { expect, test } from '../support/fixtures';

test('the graph shows, finds, expands, goes back in time and holds still', async ({
  home,
  openTab,
}) => {
  const page = await openTab();
  const agent = await home.agent();
  const ids = async () => Object.keys(await drawn(page)).filter((id) => !id.includes(' '));
  const contents = ['Sessions live in Redis', 'Sessions live in Postgres', 'Mira drinks green tea'];
  await agent.call('memory_create_batch', { entries: contents.map((content) => ({ content })) });
  await agent.call('memory_create_todo', { content: 'Drop the old cache' });
  await agent.call('memory_link', { from_id: 2, to_id: 1, edge_type: 'supersedes' });
  await agent.call('memory_link', { from_id: 4, to_id: 2, edge_type: 'implements' });
  await openView(page, 'Graph');
  await expect.poll(ids).toEqual(['2', '3', '4']);
  await expectAccessible(page);

  const before = await drawn(page);
  await agent.call('memory_store_document', { document_key: 'plan', content: '1. Build\n2. Ship' });
  await expect.poll(ids).toEqual(['2', '3', '4', '5']);
  const after = await drawn(page);
  for (const id of ['2', '3', '4'])
    expect([after[id].x, after[id].y]).toEqual([before[id].x, before[id].y]);
  expect(after['4'].classes).toContain('todo');

  await clickNode(page, '5');
  await page.getByRole('button', { name: 'Show 2 fragments' }).click();
  await expect.poll(ids).toEqual(['2', '3', '4', '5', '6', '7']);
  await page.getByRole('button', { name: 'Hide 2 fragments' }).click();
  await button(page, 'Earlier versions').click();
  await expect.poll(ids).toEqual(['1', '2', '3', '4', '5']);
  await button(page, 'Supersedes').click();
  await expect.poll(() => drawn(page)).not.toHaveProperty('2 supersedes 1');
  await button(page, 'Earlier versions').click();

  await page.getByRole('searchbox').fill('tea');
  await expect.poll(async () => (await drawn(page))['3'].classes).toContain('hit');
  await page.getByRole('list', { name: 'In the graph' }).getByRole('button').first().click();
  await expect(page.getByRole('region', { name: 'Chosen memory' })).toContainText('green tea');
  await expectAccessible(page);

  await page.getByRole('searchbox').fill('');
  await page.getByRole('slider', { name: 'Time' }).press('Home');
  await expect.poll(ids).toEqual(['1', '2', '3']);
  await agent.call('memory_update', { memory_id: 3, content: 'Mira drinks black coffee' });
  const panel = page.getByRole('region', { name: 'Chosen memory' });
  const outline = page.getByRole('list', { name: 'In the graph' });
  await page.getByRole('searchbox').fill('Mira');
  await outline.getByRole('button', { name: 'green tea' }).click();
  await expect(panel).toContainText(/It has changed since.*green tea/s);
  await expectAccessible(page);
  await page.getByRole('searchbox').fill('');
  await expect(outline).toBeHidden();
  await button(page, 'Show as a list').click();
  await expect(outline.getByRole('button')).toHaveText([/Redis/, /Postgres/, /green tea/]);

  await page.getByTitle('Back to now').click();
  await expect(outline).toContainText('black coffee');
  await button(page, 'Show as a list').click();
  await page.getByLabel('Filter by type').selectOption('TODOs');
  await expect.poll(ids).toEqual(['4']);
  await page.goBack();
  await agent.call('memory_link', { from_id: 3, to_id: 2, edge_type: 'contradicts' });
  await expect.poll(async () => (await drawn(page))['3']?.classes).toContain('contradicted');
  await button(page, 'Zoom out').click({ clickCount: 6 });
  await expect.poll(async () => (await drawn(page))['3'].classes).toContain('named');

  await test.step('a large store opens as clusters', async () => {
    await new MadeUpStore().grow(agent, 300, 0);
    await openView(page, 'Memories');
    await openView(page, 'Graph');
    await expect.poll(async () => (await ids()).length).toBe(5);
    await clickNode(page, '/p%3Amobile');
    await expect(page.getByRole('navigation', { name: 'Open clusters' })).toContainText('mobile');
    const { count } = await agent.call('memory_list', {
      project: 'mobile',
      limit: -1,
      fields: ['id'],
    });
    const global = await agent.call('memory_list', {
      project: 'global',
      limit: -1,
      fields: ['id'],
    });
    await expect.poll(async () => (await ids()).length).toBe(5 + count - global.count);
  });
});

test('the sample data is really absorbed', { tag: '@long' }, async ({ openTab }) => {
  const page = await openTab();
  await button(page, 'Try sample data').click();
  await expect(page.getByText('The sample is in.')).toBeVisible({ timeout: 200_000 });
  await page.goto(new URL('/timeline?action=update', page.url()).href);
  await expect(page.getByRole('main').getByRole('listitem').last()).toContainText(
    /supersedes #\d+.*% sure/,
  );

  await openView(page, 'TODOs and issues');
  await expect(rows(page)).toHaveCount(3);

  await openView(page, 'Import and export');
  await button(page, 'Move to the trash').click();
  await openView(page, 'Memories');
  await expect(page.getByText('No memories yet')).toBeVisible();
});
