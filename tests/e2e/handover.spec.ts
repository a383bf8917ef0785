import type { Page } from '@playwright/test';
import type { Agent } from '../../bench/home';
import { expect, expectEngine, test } from '../support/fixtures';
import { textsById } from '../support/store';

const write = async (agent: Agent, content: string) =>
  (await agent.call('memory_create', { content })).memory.id;

async function writeInApp(page: Page, content: string) {
  await page.getByRole('button', { name: 'New memory' }).first().click();
  await page.getByLabel('Content').fill(content);
  await page.getByRole('button', { name: 'Save' }).click();
  await expect(page.getByLabel('Content')).toBeHidden();
  await expect(page.getByText(content).first()).toBeVisible();
}

test('a write stands once when the tab freezes between its commit and the flush', async ({
  home,
  openTab,
}) => {
  const page = await openTab();
  const agent = await home.agent();
  await write(agent, 'Before the freeze');

  // The page stops dead at the moment when it would hand the committed batch to the hub.
  const devtools = await page.context().newCDPSession(page);
  await devtools.send('Debugger.enable');
  const paused = new Promise((resolve) => devtools.once('Debugger.paused', resolve));
  await page.evaluate(() => {
    const { send } = WebSocket.prototype;
    WebSocket.prototype.send = function (data) {
      if (String(data).startsWith('{"type":"append"')) {
        WebSocket.prototype.send = send;
        // eslint-disable-next-line no-debugger
        debugger;
      }
      send.call(this, data);
    };
  });
  const answer = write(agent, 'During the freeze');
  await paused;
  expect(await answer).toBe(2);
  await expectEngine(home, 'headless');
  expect(await write(agent, 'While it is frozen')).toBe(3);

  await devtools.send('Debugger.resume');
  await expectEngine(home, 'tab');
  const expected = { 1: 'Before the freeze', 2: 'During the freeze', 3: 'While it is frozen' };
  expect(await textsById(home)).toEqual(expected);
  await page.close();
  expect(await textsById(home)).toEqual(expected);
});

test('many tabs share one database, and take over from one that freezes or closes', async ({
  home,
  openTab,
}) => {
  const first = await openTab();
  const [second, third] = [await first.context().newPage(), await first.context().newPage()];
  for (const page of [second, third]) await page.goto(home.url);
  const agent = await home.agent();

  await writeInApp(second, 'From the second tab');
  await expect(first.getByText('From the second tab').first()).toBeVisible();
  await first.evaluate(() => document.dispatchEvent(new Event('freeze')));
  expect(await write(agent, 'After a freeze')).toBe(2);
  await second.close();
  expect(await write(agent, 'After a close')).toBe(3);
  await expect(third.getByText('After a close').first()).toBeVisible();
  await expectEngine(home, 'tab');

  await first.evaluate(() => document.dispatchEvent(new Event('resume')));
  await expect(first.getByText('After a close').first()).toBeVisible();
});

test('an edit made while the hub is down arrives, and takes no number from an agent', async ({
  home,
  launch,
  openTab,
}) => {
  const page = await openTab();
  await write(await home.agent(), 'Known to both');
  await expect(page.getByText('Known to both').first()).toBeVisible();
  await home.stop();
  await writeInApp(page, 'Written offline');
  await page.context().close();

  expect(await write(await home.agent(), 'Given to an agent meanwhile')).toBe(2);
  const reopened = await (await launch()).newPage();
  await reopened.goto(home.url);
  await expectEngine(home, 'tab');
  const expected = { 1: 'Known to both', 2: 'Given to an agent meanwhile', 3: 'Written offline' };
  expect(await textsById(home)).toEqual(expected);
  await reopened.close();
  expect(await textsById(home)).toEqual(expected);
});
