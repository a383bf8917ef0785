import { readFileSync } from 'node:fs';
import { button, expectAccessible, openView, rows, write } from '../support/app';
import { expect, test } from '../support/fixtures';

const PLAN = `# Launch plan

Ship the shop in May.

## Risks

- The payment provider may be slow to approve us.
`;

test('a memory is written, found, edited, restored, deleted and purged', async ({
  home,
  openTab,
}) => {
  const page = await openTab();
  await expect(page.getByText('memora setup claude', { exact: true })).toBeVisible();
  const agent = await home.agent();
  await expect(page.getByText('scripted-agent is connected')).toBeVisible();
  await expectAccessible(page);

  await write(page, 'Sessions are stored in Redis');
  await agent.call('memory_create', {
    content: 'Mira drinks green tea, unlike #1',
    tags: ['team'],
  });
  await expect(rows(page)).toHaveText([/green tea/, /Redis/]);
  await expectAccessible(page);

  await page.keyboard.press('/');
  await page.keyboard.type('where do logins live');
  await expect(page.locator('[data-query$=live] li').first()).toContainText('Redis');
  await page.keyboard.press('Escape');
  await expect(rows(page)).toHaveText([/green tea/, /Redis/]);
  for (const key of ['ArrowDown', 'j', 'k', 'Enter']) await page.keyboard.press(key);
  await expect(page).toHaveURL(/\/memory\/2$/);
  await expect(page.getByText('scripted-agent', { exact: true })).toBeVisible();
  await button(page, 'Add link').click();
  await page.getByLabel('Link type').selectOption('Extends');
  await page.getByLabel('Memory number').fill('#1');
  await page.keyboard.press('Enter');
  await button(page, 'Unlink #1').click();
  await page.getByRole('button', { name: 'Undo' }).click();
  await expect(page.getByRole('region', { name: 'Links' })).toContainText(/Extends\s*#1/);

  await page.getByLabel('Kind').selectOption('Decision');
  await expect.poll(async () => (await home.run(['show', '2'])).stdout).toMatch(/Kind +decision/);
  await button(page, 'Pin').click();
  await expect(page.getByText('Rule, pinned')).toBeVisible();
  expect((await home.run(['pin', '2', '--remove'])).stdout).toContain('Unpinned #2');
  await expect(page.getByLabel('Kind')).toHaveValue('decision');

  await page.goto(`${home.url}/?tag=team`);
  await expect(rows(page)).toHaveText([/green tea/]);
  await rows(page).getByRole('link', { name: '#1' }).click();

  await button(page, 'Edit').click();
  await page.getByRole('textbox', { name: 'Content' }).fill('no');
  await button(page, 'Save').click();
  await expect(page.getByRole('alert')).toContainText('at least 3 characters');
  await page.getByRole('textbox', { name: 'Content' }).fill('Sessions are stored in Postgres');
  await page.keyboard.press('Control+Enter');
  await expect(page.getByRole('deletion')).toHaveText('Redis');
  await expect(page.getByRole('insertion')).toHaveText('Postgres');
  await expectAccessible(page);
  await button(page, 'Use this text').click();
  await expect(page.getByRole('article')).toContainText('Redis');

  await button(page, 'Delete').click();
  await openView(page, 'Trash');
  await button(page, 'Restore').click();
  await expect(page.getByText('The trash is empty')).toBeVisible();

  await page.keyboard.press('Control+k');
  await page.getByPlaceholder('type a command').fill('#1');
  await expect(page.getByRole('option', { name: 'Open #1' })).toHaveAttribute(
    'aria-selected',
    'true',
  );
  await expectAccessible(page);
  await page.keyboard.press('Enter');
  await button(page, 'Purge').click();
  await button(page, 'Purge for good').click();
  await expect(rows(page)).toHaveText([/green tea/]);
  await expect(agent.call('memory_get', { memory_id: 1 })).rejects.toThrow('no memory #1');

  await test.step('its Markdown is drawn, and runs and loads nothing', async () => {
    const far = `http://127.0.0.1:${home.port}/far`;
    const requested: string[] = [];
    page.on('response', (response) => requested.push(response.url()));
    const content = [
      `# Flow\n\n![chart](${far}.png) <img src="${far}" onerror="document.title='ran'">`,
      `[run](javascript:document.title='ran')`,
      '```ts\nconst size = 1;\n```',
      '```mermaid\ngraph LR; Cart-->Order\n```',
      `~~~mermaid\ngraph LR; A@{ img: "${far}.png" }\n~~~`,
    ].join('\n\n');
    await agent.call('memory_create', {
      content,
      tags: [`<img/src=${far}>`],
      metadata: { images: [{ src: `${far}.png`, caption: 'Far' }] },
    });
    await rows(page).getByRole('link', { name: '#3' }).click();
    const article = page.getByRole('article');
    await expect(article.locator('.hljs-keyword')).toHaveText('const');
    await expect(article.getByRole('img').first()).toHaveAccessibleName(/^Diagram.*Cart/);
    await expect(article.getByText('This diagram cannot be drawn')).toBeVisible();
    await expect(article.getByRole('link')).toContainText(['Image: chart', 'Far (on the web)']);
    await expect(article.locator('[href^=javascript], [onerror]')).toHaveCount(0);
    await expect(page).toHaveTitle('#3 · Memora');
    expect(requested.filter((url) => url.includes('/far'))).toEqual([]);

    await article.locator('input[type=file]').setInputFiles('static/icon-192.png');
    await expect(article.getByRole('img', { name: /^Image \d/ })).toHaveJSProperty(
      'naturalWidth',
      192,
    );
  });
});

test('review, timeline, work, documents, import and export', async ({ home, openTab }) => {
  const page = await openTab();
  await page.emulateMedia({ colorScheme: 'dark' });
  const agent = await home.agent();
  const current = async () =>
    (await agent.call('memory_list', {})).memories.map(({ id }) => id).sort();
  for (const port of [8080, 9090])
    await agent.call('memory_create', { content: `The API listens on port ${port}.` });
  await agent.call('memory_link', { from_id: 2, to_id: 1, edge_type: 'contradicts' });

  await test.step('one key settles a contradiction, and the timeline undoes that', async () => {
    await openView(page, 'Review');
    await expect(page.getByRole('article')).toHaveText([/Older.*8080/, /Newer.*9090/]);
    await expectAccessible(page);
    await page.keyboard.press('1');
    await expect(page.getByText('Nothing to review')).toBeVisible();
    expect(await current()).toEqual([2]);

    await page.keyboard.press('g');
    await page.keyboard.press('t');
    await expect(page.getByRole('heading', { name: 'Today' })).toBeVisible();
    await expectAccessible(page);
    await page.getByLabel('Filter by action').selectOption('Settled');
    const events = page.getByRole('main').getByRole('listitem');
    await expect(events).toHaveText([/supersedes #1/]);
    await events.getByRole('button', { name: 'Undo' }).click();
    await expect.poll(current).toEqual([1, 2]);
  });

  await test.step('a duplicate is collapsed', async () => {
    await agent.call('memory_unlink', { from_id: 2, to_id: 1 });
    await agent.call('memory_update', { memory_id: 2, content: 'The API listens on port 8080!' });
    await openView(page, 'Review');
    await page.getByRole('radio', { name: 'Duplicates' }).check();
    await page.getByRole('button', { name: 'They say the same' }).click();
    await expect.poll(current).toEqual([1]);
  });

  await test.step('a TODO is written and ticked off', async () => {
    await openView(page, 'TODOs and issues');
    await button(page, 'TODO').click();
    await page.getByRole('textbox', { name: 'Content' }).fill('Rotate the signing key');
    await expectAccessible(page);
    await button(page, 'Save').click();
    await expect(rows(page)).toHaveText([/Rotate the signing key.*medium/]);
    await expectAccessible(page);
    await page.getByRole('checkbox', { name: '#3 is closed' }).click();
    await expect(page.getByText('Nothing is open')).toBeVisible();
    const { memory } = await agent.call('memory_get', { memory_id: 3 });
    expect(memory.metadata).toMatchObject({ status: 'closed', closed_reason: 'complete' });
  });

  await test.step('a dropped file is previewed, imported and shown beside its fragments', async () => {
    const dataTransfer = await page.evaluateHandle((text) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([text], 'launch.md'));
      return transfer;
    }, PLAN);
    await page.getByRole('main').dispatchEvent('drop', { dataTransfer });
    await expect(page.getByText('This would add 1 document')).toBeVisible();
    await expectAccessible(page);
    expect(await current()).toEqual([1, 3]);
    await button(page, 'Import').click();
    await expect(page.getByText('Added 1 document')).toBeVisible();

    const downloading = page.waitForEvent('download');
    await button(page, 'Export').click();
    const exported = JSON.parse(readFileSync(await (await downloading).path(), 'utf8'));
    expect(JSON.stringify(exported)).toContain('Rotate the signing key');

    await openView(page, 'Documents');
    await rows(page).getByText('Launch plan').click();
    await expect(page.getByRole('region', { name: 'Original' })).toContainText(
      'Ship the shop in May.',
    );
    await expect(page.getByRole('link', { name: /^Risk The payment provider/ })).toBeVisible();
    await expectAccessible(page);
  });

  await test.step('statistics and settings, at the width of a phone', async () => {
    await page.setViewportSize({ width: 390, height: 800 });
    await button(page, 'Menu').click();
    await openView(page, 'Statistics');
    await expect(page.getByRole('region', { name: 'Types' })).toContainText(/Documents\s*1/);
    await expectAccessible(page);
    await button(page, 'Menu').click();
    await openView(page, 'Settings');
    await expect(page.getByText('scripted-agent · demo')).toBeVisible();
    await expectAccessible(page);

    const judge = page.locator('.setting', { hasText: 'nli-deberta' });
    await judge.getByRole('button', { name: 'Remove' }).click();
    await expect(judge.getByRole('button', { name: 'Keep offline' })).toBeVisible();
    await page.getByRole('radio', { name: 'Light' }).check();
    await expectAccessible(page);
    await page.reload();
    await expect(page.getByRole('radio', { name: 'Light' })).toBeChecked();
  });
});
