/** Chat in a real tab, as a person uses it. For tests, the evaluation and the benchmark. */
import { join } from 'node:path';
import { chromium, type BrowserContext, type Locator, type Page } from '@playwright/test';
import { findBrowser } from '../bridge/browser/find';
import type { Home } from './home';

const HOUR_MS = 3_600_000;

export const group = (page: Page, name: string): Locator =>
  page.getByRole('group', { name, exact: true });
export const press = (within: Locator | Page, name: string | RegExp): Promise<void> =>
  within.getByRole('button', { name, exact: true }).click();

export async function openApp(
  home: Home,
  args: string[] = [],
): Promise<{ browser: BrowserContext; page: Page }> {
  const browser = await chromium.launchPersistentContext(join(home.root, 'tab'), {
    executablePath: findBrowser(process.env.MEMORA_BROWSER),
    args: ['--disable-quic', ...args],
  });
  const page = await browser.newPage();
  await page.goto(await home.link());
  return { browser, page };
}

export async function goTo(page: Page, view: 'Chat' | 'Settings'): Promise<void> {
  await page.getByRole('navigation', { name: 'Views' }).getByRole('link', { name: view }).click();
  await page.getByRole('heading', { level: 1, name: view }).waitFor({ timeout: HOUR_MS });
}

async function succeeded(row: Locator, sign: Locator): Promise<void> {
  const alert = row.getByRole('alert');
  await sign.or(alert).first().waitFor({ timeout: HOUR_MS });
  if (await alert.isVisible()) throw new Error(await alert.innerText());
}

/** On the settings page, or in the chat's dialog. */
export async function useModel(page: Page, name: string): Promise<void> {
  const row = group(page, name);
  await press(row, /^(Download|Use)/);
  await succeeded(row, row.getByText('In use'));
}

export async function useEndpoint(
  page: Page,
  url: string,
  fields: Record<string, string> = {},
): Promise<void> {
  const row = group(page, 'Your own server');
  await press(row, /Set up|Change/);
  for (const [label, value] of Object.entries({ Address: url, ...fields }))
    await row.getByLabel(label).fill(value);
  await press(row, 'Connect');
  await succeeded(row, row.getByRole('button', { name: 'Change' }));
}

/** Gives the turn, which may still be being answered. */
export async function send(page: Page, message: string): Promise<Locator> {
  const turns = page.getByRole('log').getByRole('article');
  const before = await turns.count();
  await page.getByRole('textbox', { name: 'Message' }).fill(message);
  await page.keyboard.press('Enter');
  await turns.nth(before).waitFor();
  return turns.nth(before);
}

export async function ask(page: Page, message: string): Promise<Locator> {
  const turn = await send(page, message);
  await page.getByRole('button', { name: 'Send' }).waitFor({ timeout: HOUR_MS });
  return turn;
}

/** Runs an evaluation of the settings page, and gives its table by row and column. */
export async function measure(
  page: Page,
  name: 'Chat requests' | 'Absorb',
  file?: string,
): Promise<{ table: Record<string, Record<string, string>>; misses: string[] }> {
  const row = group(page, name);
  await (file ? row.locator('input[type=file]').setInputFiles(file) : press(row, 'Run'));
  await succeeded(row, row.getByRole('table'));
  await succeeded(row, row.getByRole('button', { name: 'Run', exact: true }));
  const rows = await row.getByRole('row').all();
  const [head = [], ...body] = await Promise.all(
    rows.map((one) => one.locator('th, td').allInnerTexts()),
  );
  const cells = (texts: string[]): Record<string, string> =>
    Object.fromEntries(texts.map((text, column) => [head[column + 1], text]));
  return {
    table: Object.fromEntries(body.map(([title, ...texts]) => [title, cells(texts)])),
    misses: await row.locator('li').allTextContents(),
  };
}
