import { button, expectAccessible, openView, rows } from '../support/app';
import { expect, test } from '../support/fixtures';

test('lists are worked in bulk, and keep their place, while an agent writes', async ({
  home,
  openTab,
}) => {
  const page = await openTab();
  const agent = await home.agent();
  const create = async (content: string, args = {}) =>
    (await agent.call('memory_create', { content, ...args })).memory.id;
  const ids = async (args = {}) =>
    (await agent.call('memory_list', { limit: 200, fields: ['id'], ...args })).memories.map(
      ({ id }) => id,
    );
  const row = (id: number) =>
    rows(page).filter({ has: page.getByLabel(`Select #${id}`, { exact: true }) });
  const bar = page.getByRole('group', { name: 'Selection' });
  const top = async (id: number) => (await row(id).boundingBox())!.y;
  const pick = async (name: string) => {
    await page.getByRole('dialog').getByRole('combobox').fill(name);
    await page.getByRole('dialog').getByRole('option', { name }).first().click();
  };
  const entries = Array.from({ length: 80 }, (_, n) => ({
    content: `Queue ${n + 1} is drained every night.`,
    tags: ['queues'],
  }));
  await agent.call('memory_create_batch', { entries });

  await test.step('no row moves under the pointer', async () => {
    await row(77).hover();
    const before = await top(77);
    await agent.call('memory_delete', { memory_id: 79 });
    await agent.call('memory_link', {
      from_id: await create('Queue 80 is drained every hour.'),
      to_id: 80,
      edge_type: 'supersedes',
    });
    await expect(button(page, '1 new')).toBeVisible();
    await expect(page.getByTitle('This has just left the list')).toHaveCount(2);
    expect(await top(77)).toBe(before);
    await page.mouse.move(0, 0);
    await expect(rows(page).first()).toContainText('every hour');
    await expect(rows(page).nth(1)).toContainText('Queue 78');
  });

  await test.step('all that match are those that were counted, and the undo says what it left', async () => {
    await page.getByLabel('Filter by tag').selectOption('queues');
    await expect(rows(page).first()).toContainText('Queue 78');
    await row(78).getByRole('checkbox').click();
    await row(75).click({ modifiers: ['Shift'] });
    await expect(bar).toContainText(/4 selected\s*Select all 78/);
    await expectAccessible(page);
    await create('Queue 99 arrived late.', { tags: ['queues'] });
    await expect(button(page, '1 new')).toBeVisible();
    await button(page, 'Select all 78').click();
    await button(page, 'Move').click();
    await expect(page.getByRole('dialog').getByRole('option', { name: 'global' })).toBeVisible();
    await expectAccessible(page);
    await pick('ops');
    await expect(page.getByText('Moved 78 memories to ops.')).toBeVisible();
    await page.getByRole('button', { name: 'Undo' }).focus();
    expect(await ids()).toEqual([82, 81]);

    await agent.call('memory_update', { memory_id: 3, move_to: 'billing' });
    await page.keyboard.press('z');
    await expect(page.getByText(/Undone for 77 memories.*later change: #3/)).toBeVisible();
    expect(await ids({ project: 'billing' })).toEqual([3]);
  });

  await test.step('the place is kept across a memory’s page', async () => {
    await button(page, 'Show more').scrollIntoViewIfNeeded();
    await row(12).scrollIntoViewIfNeeded();
    const before = await top(12);
    await row(12).getByText('drained').click();
    await expect(page).toHaveURL(/memory\/12$/);
    await create('Queue 100 arrived meanwhile.', { tags: ['queues'] });
    await page.goBack();
    await expect(row(12).getByRole('link', { name: '#12' })).toBeFocused();
    expect(await top(12)).toBeCloseTo(before, 0);
    await expect(button(page, '1 new')).toBeVisible();
  });

  await test.step('the keyboard selects, tags and filters', async () => {
    for (const key of ['x', 'Shift+J', 'Shift+J', 'Shift+J', 'Shift+K'])
      await page.keyboard.press(key);
    await expect(bar).toContainText('3 selected');
    await page.keyboard.press('t');
    await pick('old');
    await expect(row(10)).toContainText('old');
    for (const key of ['x', 'p']) await page.keyboard.press(key);
    await expect(row(10)).toContainText('pinned');
    expect(await ids({ tags_any: ['old'] })).toEqual([12, 11, 10]);
    await button(page, 'Filter').click();
    await pick('Pinned');
    await expect(page).toHaveURL(/tag=queues&pinned=/);
    await expect(rows(page)).toHaveText([/Queue 10 /]);
  });

  await test.step('a search finds a number, and nothing for nonsense', async () => {
    await openView(page, 'Memories');
    await page.getByRole('searchbox').fill('zxqv blorft');
    await expect(page.getByRole('heading', { name: 'No match' })).toBeVisible();
    await page.getByRole('searchbox').fill('#81');
    await expect(rows(page)).toHaveText([/every hour/]);
  });

  await test.step('deleting the newest of a chain asks, and the trash is emptied', async () => {
    await page.keyboard.press('Enter');
    for (const key of ['Control+a', 'Delete']) await page.keyboard.press(key);
    await expect(page.getByRole('dialog')).toContainText(/current again.*#80 Queue 80/s);
    await button(page, 'Delete the earlier version too').click();
    await expect(page.getByText('along with 1 other version')).toBeVisible();

    await openView(page, 'Trash');
    await expect(rows(page)).toHaveCount(3);
    await button(page, 'Empty the trash').click();
    await expect(page.getByRole('heading', { name: 'Erase 3 memories' })).toBeVisible();
    await agent.call('memory_restore', { memory_id: 79 });
    await agent.call('memory_delete', { memory_id: 1 });
    await button(page, 'Purge for good').click();
    await expect(page.getByText('Erased 2 memories. 1 was restored meanwhile')).toBeVisible();
    await expect(rows(page)).toHaveText([/Queue 1 is/]);
  });

  await test.step('a project is renamed and merged, and that is undone', async () => {
    await page.getByRole('link', { name: 'billing' }).click();
    await button(page, 'Rename').click();
    await page.getByLabel('New name').fill('invoices');
    await page.keyboard.press('Enter');
    await expect(page).toHaveURL(/projects\/invoices$/);
    await button(page, 'Merge').click();
    await pick('demo');
    await page.getByRole('dialog').getByRole('button', { name: 'Merge' }).click();
    await page.getByText('is now a part of demo').waitFor();
    await page.getByRole('button', { name: 'Undo' }).focus();
    expect(await ids()).toContain(3);
    await page.keyboard.press('z');
    await expect.poll(ids).not.toContain(3);
  });
});
