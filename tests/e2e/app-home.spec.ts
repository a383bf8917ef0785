import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { createServer, type AddressInfo } from 'node:net';
import { contextOf, runHook } from '../../bench/hooks/run';
import { button, expectAccessible, openView } from '../support/app';
import { expect, expectEngine, test } from '../support/fixtures';
import { git, makeRepository, write } from '../support/git';

const REASON = 'Failover dropped every queued invoice, and 300 customers were never billed.';
const REJECTION = `Tried RabbitMQ for the invoice queue to speed up the billing run. ${REASON}`;
const CAUSE =
  'Fix lost carts\n\nRedis evicts keys under memory pressure, so carts silently vanished.';

test('a project’s home shows what its agent believes, and what needs a person', async ({
  home,
  launch,
}) => {
  const browser = await launch();
  const page = await browser.newPage();
  const region = (name: string) => page.getByRole('region', { name, exact: true });
  const undo = () => page.getByRole('button', { name: 'Undo' }).click();

  await test.step('a click that begins before the store is open is not lost', async () => {
    let open!: () => void;
    const opened = new Promise<void>((resolve) => (open = resolve));
    await browser.route(/engine\.worker/, (route) => opened.then(() => route.continue()));
    await page.goto(await home.link());
    await page.getByRole('link', { name: 'Import and export' }).hover();
    await page.mouse.down();
    open();
    await expect(page.getByText('No memories yet')).toBeVisible();
    await page.mouse.up();
    await expect(page.getByRole('heading', { level: 1 })).toHaveText('Import and export');
    await browser.unrouteAll();
    await expectEngine(home, 'tab');
  });

  await test.step('nor is one that leaves the field of the project', async () => {
    const buffer = Buffer.from('# Plan\n\nShip in May.\n');
    const file = { name: 'plan.md', mimeType: 'text/markdown', buffer };
    await page.locator('input[type=file]').first().setInputFiles(file);
    await page.getByRole('textbox', { name: 'Project' }).fill('demo');
    await button(page, 'Import').click();
    await expect(page.getByText('Added 1 document to demo')).toBeVisible();
  });

  await page.getByRole('navigation', { name: 'Projects' }).getByRole('link').click();
  await expect(page).toHaveURL(/\/projects\/demo$/);
  await expect(page.getByText('Nothing needs you.')).toBeVisible();

  const root = write(makeRepository(home.root), { 'deploy.sh': 'rsync -a site/ web:/srv\n' });
  git(root, 'add', 'deploy.sh');
  git(root, 'commit', '-m', CAUSE);
  const agent = await home.agent();
  const note = async (content: string) =>
    (await agent.call('memory_create', { content })).memory.id;
  const rule = await note('Never call the payment gateway from a migration.');
  const rejection = await note(REJECTION);
  const drifted = await note('Releases go out with deploy.sh');
  const plan = { plan: '1. Move the invoice queue to RabbitMQ.' };
  const warned = async () => (await agent.call('memory_check_plan', plan)).ids;

  await test.step('it follows the agent, and shows the briefing that the hook gives', async () => {
    await expect(region('Rejected approaches')).toContainText(REASON);
    await button(page, `Pin #${rule}`).click();
    await expect(region('Briefing')).toContainText('from a migration. [pinned]');
    await button(page, 'Show the whole briefing').click();
    const given = contextOf(await runHook(home, { hook_event_name: 'SessionStart' }));
    const lines = given.split('\n').slice(1, -1);
    expect(lines.length).toBeGreaterThan(5);
    for (const line of lines)
      await expect(region('Briefing')).toContainText(line.replace(/^- /, ''));
    await button(page, `Unpin #${rule}`).click();
    await expect(region('Briefing')).not.toContainText('[pinned]');
  });

  await test.step('reviews, drift, suggestions and warnings arrive', async () => {
    const [from_id, to_id] = [await note('The port is 80.'), await note('The port is 81.')];
    await agent.call('memory_link', { from_id, to_id, edge_type: 'contradicts' });
    rmSync(join(root, 'deploy.sh'));
    await agent.call('memory_check', {});
    await home.run(['learn', '--no-transcripts']);
    expect(await warned()).toEqual([rejection]);
    await expect(region('Open reviews')).toContainText('The port is 81.');
    await expect(region('Drifted notes')).toContainText(`deploy.sh is gone #${drifted}`);
    await expect(region('Suggestions')).toContainText('Redis evicts keys');
    await expect(page.getByText('Nothing needs you.')).toBeHidden();
    await expectAccessible(page);
  });

  await test.step('a warning is marked as unhelpful, or its note as outdated, with undo', async () => {
    const warnings = region('Warnings of the last 30 days');
    const marks = async () =>
      (await agent.call('memory_get', { memory_id: rejection })).memory.metadata
        ?.unhelpful_warnings;
    await button(page, `Unhelpful #${rejection}`).dblclick();
    await expect(warnings).toContainText('Quieter');
    expect(await marks()).toBe(1);
    await undo();
    await expect(warnings).not.toContainText('Quieter');
    expect(await marks()).toBeUndefined();

    await warnings.getByRole('button', { name: 'Outdated' }).click();
    await page.getByRole('textbox', { name: 'What holds now' }).fill('The queue is durable now.');
    await note('Never log a card number.');
    await expect(region('Rules')).toContainText('card number');
    await expectAccessible(page);
    await button(page, 'Outdate').click();
    await expect(warnings).toContainText('None.');
    expect(await warned()).toEqual([]);
    await undo();
    await expect(warnings).toContainText('RabbitMQ');
    expect(await warned()).toEqual([rejection]);
  });

  await test.step('a sync set-up that fails says what to mend', async () => {
    const cutting = createServer((socket) => socket.once('data', () => socket.destroy())).unref();
    await new Promise<void>((listening) => cutting.listen(0, '127.0.0.1', listening));
    const { port } = cutting.address() as AddressInfo;
    await openView(page, 'Settings');
    await button(page, 'Turn on').click();
    await page.getByLabel('Worker address').fill(`http://127.0.0.1:${port}`);
    await page.getByLabel('Token').fill('x'.repeat(32));
    await button(page, 'Connect').click();
    await expect(page.getByRole('dialog').getByRole('alert')).toHaveText(
      /cannot be reached.*\. Check the address and your connection\. Then try again\. Nothing was changed on this device\.$/,
    );
    await button(page, 'Cancel').click();
    cutting.close();
  });

  await page.keyboard.press('Control+k');
  await page.keyboard.type('project demo');
  await page.getByRole('option', { name: 'Open the project demo' }).click();
  await button(page, 'Rename').click();
  await page.getByRole('textbox', { name: 'New name' }).fill('shop');
  await page.keyboard.press('Enter');
  await expect(page).toHaveURL(/\/projects\/shop$/);
  await expect(region('Drifted notes')).toContainText('deploy.sh is gone');
  await expect(region('Suggestions')).toContainText('Redis evicts keys');
});
