import AxeBuilder from '@axe-core/playwright';
import { expect, type Locator, type Page } from '@playwright/test';

export const button = (page: Page | Locator, name: string) =>
  page.getByRole('button', { name, exact: true });
export const rows = (page: Page) =>
  page.getByRole('list', { name: 'Memories' }).getByRole('listitem');

export async function openView(page: Page, name: string) {
  await page.getByRole('navigation', { name: 'Views' }).getByRole('link', { name }).click();
  await expect(page.getByRole('heading', { level: 1, name })).toBeVisible();
}

export async function write(page: Page, content: string) {
  await button(page, 'New memory').click();
  await page.getByRole('textbox', { name: 'Content' }).fill(content);
  await button(page, 'Save').click();
  await expect(page.getByRole('dialog')).toBeHidden();
}

export async function expectAccessible(page: Page) {
  const { violations } = await new AxeBuilder({ page }).setLegacyMode().analyze();
  const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
  expect
    .soft(serious.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`)))
    .toEqual([]);
}

/** What the graph's canvas holds, by id. */
export function drawn(
  page: Page,
): Promise<Record<string, { x: number; y: number; classes: string[] }>> {
  return page
    .getByRole('img', { name: /^Graph/ })
    .evaluate((canvas: any) =>
      Object.fromEntries(
        canvas._cyreg.cy.elements().map((e) => [e.id(), { ...e.position(), classes: e.classes() }]),
      ),
    );
}

export async function clickNode(page: Page, id: string) {
  const canvas = page.getByRole('img', { name: /^Graph/ });
  await expect.poll(() => canvas.evaluate((c: any) => c._cyreg.cy.animated())).toBe(false);
  const position = await canvas.evaluate(
    (c: any, id) => c._cyreg.cy.getElementById(id).renderedPosition(),
    id,
  );
  await canvas.click({ position });
}

/** Whether the service worker holds the app, and the runtime that the embedder needs. */
export async function expectCached(page: Page) {
  const cachedPaths = async () => {
    const names = (await caches.keys()).filter((name) => name.startsWith('memora-app-'));
    const keys = await Promise.all(names.map(async (name) => (await caches.open(name)).keys()));
    return keys
      .flat()
      .map(({ url }) => new URL(url).pathname)
      .join(' ');
  };
  await expect.poll(() => page.evaluate(cachedPaths)).toMatch(/ort-wasm\S+\.wasm/);
}
