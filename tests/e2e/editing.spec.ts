import { button, expectAccessible, expectCached, openView, rows, write } from '../support/app';
import { expect, expectEngine, test } from '../support/fixtures';

const NOTE =
  'Shop:\n\n- Carts live in **Redis** on `web`.\n- Jobs run at 02:00. Logs are kept for a week.';

test('a person edits and settles while an agent writes', async ({ home, openTab }) => {
  const page = await openTab();
  const agent = await home.agent();
  const add = async (content: string) => (await agent.call('memory_create', { content })).memory.id;
  const get = async (memory_id: number) => (await agent.call('memory_get', { memory_id })).memory;
  const field = page.getByRole('textbox', { name: 'Content' });
  const undo = page.getByRole('button', { name: 'Undo' });
  await add(NOTE);

  await test.step('a draft outlives a reload, and then meets the agent’s change', async () => {
    await page.goto(`${home.url}/memory/1`);
    await button(page, 'Edit').click();
    await field.fill(NOTE.replace('a week', 'a month'));
    await button(page, 'Cancel').click();
    await expect(page.getByText('Kept as a draft.')).toBeVisible();
    await agent.call('memory_update', { memory_id: 1, content: NOTE.replace('02:00', '03:00') });
    await page.reload();
    await button(page, 'Continue').click();
    await expect(field).toHaveValue(/a month/);
    await button(page, 'Save').click();
    await expect(page.getByRole('group', { name: 'Their change' }).locator('ins')).toHaveText('03');
    await expect(page.getByRole('group', { name: 'Your change' }).locator('ins')).toHaveText(
      'month',
    );
    await expectAccessible(page);
    await button(page, 'Combine both').click();
    await button(page, 'Save').click();
    await expect(page.getByText('Saved.')).toBeVisible();
    expect((await get(1)).content).toMatch(/03:00.*a month/);
  });

  await test.step('a selected sentence is outdated and brought back', async () => {
    await page.locator('.prose strong').dblclick();
    await button(page, 'Outdate').click();
    const dialog = page.getByRole('dialog');
    await expect(dialog.getByRole('checkbox', { checked: true })).toHaveAccessibleName(/^Carts/);
    await dialog.getByRole('textbox').fill('Carts live in DynamoDB.');
    await expectAccessible(page);
    await button(dialog, 'Outdate').click();
    await expect(page.locator('.prose del')).toHaveText(['Carts live in', 'Redis', 'on', 'web']);
    await page.getByRole('link', { name: 'now #2' }).click();
    await expect(page.locator('.prose')).toContainText('DynamoDB');
    await openView(page, 'Memories');
    const row = rows(page).filter({ hasText: 'Jobs run' });
    await expect(row).not.toContainText('Redis');
    await row.getByRole('link', { name: '#1' }).click();
    expect((await get(1)).outdated).toEqual([
      { text: 'Carts live in **Redis** on `web`.', replaced_by: 2 },
    ]);
    await button(page, 'Bring back').click();
    await expect(page.locator('.prose del')).toHaveCount(0);
  });

  await test.step('an undo ends when the agent changes that memory', async () => {
    await page.getByLabel('Kind').selectOption('Decision');
    await expect(page.getByText('The kind of #1 is changed.')).toBeVisible();
    // The focus keeps the toast.
    await page.getByRole('button', { name: 'Dismiss' }).focus();
    await expect(undo).toBeVisible();
    await agent.call('memory_update', { memory_id: 1, kind: 'rule' });
    await expect(page.getByText('#1 has changed since')).toBeVisible();
    await expect(undo).toBeHidden();
  });

  await test.step('a double click settles one pair, and one undo brings many back', async () => {
    for (const name of ['web', 'api', 'mail']) {
      const [to_id, from_id] = [
        await add(`${name} uses port 80.`),
        await add(`${name} uses port 81.`),
      ];
      await agent.call('memory_link', { from_id, to_id, edge_type: 'contradicts' });
    }
    await openView(page, 'Review');
    const open = page.getByRole('list', { name: 'Open questions' }).getByRole('listitem');
    await expect(open).toHaveCount(3);
    await page.getByRole('button', { name: 'The newer is right' }).hover();
    await page.mouse.down();
    await page.mouse.up();
    await expect(open).toHaveCount(2);
    await page.mouse.down({ clickCount: 2 });
    await page.mouse.up({ clickCount: 2 });
    await page.keyboard.press('z');
    await expect(open).toHaveCount(3);
    await expect(page.getByRole('article')).toHaveText([/mail.*80/, /mail.*81/]);

    await page.keyboard.press('Control+a');
    await button(page.getByRole('group', { name: 'Selection' }), 'The newer is right').click();
    await expect(page.getByText('3 pairs settled.')).toBeVisible();
    await page.keyboard.press('z');
    await expect(open).toHaveCount(3);
    await page.keyboard.press('1');
    await expect(open).toHaveCount(2);
  });

  await test.step('the newest of a chain is deleted only after a question', async () => {
    await page.goto(`${home.url}/memory/8`);
    await button(page, 'Delete').click();
    await expect(page.getByRole('dialog')).toContainText('mail uses port 80');
    await button(page, 'Cancel').click();
  });

  await test.step('an edit follows its memory to another number', async () => {
    await expectCached(page);
    await page.goto('about:blank');
    await add('The agent got this number.');
    await home.stop();
    await page.goto(home.url);
    await write(page, 'Written while the hub was down.');
    await rows(page).getByRole('link', { name: '#9' }).click();
    await button(page, 'Edit').click();
    await field.fill('Edited as its number changed.');
    await home.link();
    await expect(page).toHaveURL(/\/memory\/10$/);
    await button(page, 'Save').click();
    await expect(page.getByText('Saved.')).toBeVisible();
    await expectEngine(home, 'tab');
    expect((await home.run(['show', '9'])).stdout).toContain('The agent got this number.');
    expect((await home.run(['show', '10'])).stdout).toContain('Edited as its number changed.');
  });
});
