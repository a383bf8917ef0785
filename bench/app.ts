/**
 * How fast the app is, in a real browser: `npm run bench -- app [SMALL] [LARGE]`.
 * The small store is fully embedded. The large one is measured while it is still being embedded.
 */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { Home, type Agent } from './home';
import { MadeUpStore } from './made-up-store';
import { report, summarise, timed } from './report';
import { LIST, Tab } from './tab';

const [SMALL = 2_000, LARGE = 50_000] = process.argv.slice(2).map(Number);
if (!(Number.isInteger(SMALL) && Number.isInteger(LARGE) && SMALL > 1 && LARGE >= SMALL))
  throw new Error('Give two numbers of memories, the smaller first.');

const RUNS = 3;
const LINKS_PER_SIZE = 1_500;
const BULK = 1_000;
const GRAPH = '[aria-label^="Graph of"]';

const home = await Home.create();
const tab = await Tab.open(home);
const { page } = tab;
const store = new MadeUpStore();

async function openGraph(): Promise<number> {
  await tab.timeTo(LIST, `document.querySelector('nav a[href="/"]').click()`);
  return tab.timeTo(GRAPH, `document.querySelector('nav a[href="/graph"]').click()`);
}

const search = (): Promise<number> => tab.search(store.question());

/** From the key or click to the toast, which comes when the write is stored. */
async function timeToToast(act: () => Promise<unknown>, toast: string): Promise<number> {
  const shown = page.getByText(toast).waitFor();
  return timed(() => Promise.all([act(), shown]));
}

/** Each is done to the same memories and then undone. */
async function bulkActions(agent: Agent): Promise<void> {
  const entries = Array.from({ length: BULK }, () => ({ content: store.note(), project: 'bulk' }));
  const { memories } = await agent.call('memory_create_batch', { entries });
  const many = `${BULK.toLocaleString('en')} memories`;
  const pick = async (button: string, name: string): Promise<() => Promise<void>> => {
    await page.getByRole('button', { name: button, exact: true }).click();
    await page.getByRole('dialog').getByRole('combobox').fill(name);
    return () => page.keyboard.press('Enter');
  };
  const actions: Record<string, [string, () => Promise<() => Promise<void>>]> = {
    tag: [`Tagged ${many}`, () => pick('Tag', 'reviewed')],
    move: [`Moved ${many}`, () => pick('Move', 'archive')],
    delete: [`Moved ${many}`, async () => () => page.keyboard.press('Delete')],
  };
  for (const [name, [toast, prepare]] of Object.entries(actions)) {
    const undos: number[] = [];
    await report(`${name} ${many} (target 2000)`, RUNS, async () => {
      await page.locator(LIST).first().waitFor();
      await page.keyboard.press('Control+a');
      await page.getByText(`${BULK.toLocaleString('en')} selected`).waitFor();
      const time = await timeToToast(await prepare(), toast);
      undos.push(await timeToToast(() => page.keyboard.press('z'), `Undone for ${many}`));
      return time;
    });
    summarise('  and its undo', undos);
  }
  await agent.call('memory_delete_batch', { ids: memories.map(({ id }) => id) });
}

async function scriptBytes(): Promise<number> {
  const urls = await page.evaluate(() =>
    performance.getEntriesByType('resource').map((e) => e.name),
  );
  return [...new Set(urls.map((url) => new URL(url).pathname))]
    .filter((path) => path.endsWith('.js') && !path.includes('/workers/'))
    .reduce((sum, path) => sum + gzipSync(readFileSync(join('dist/app', path))).length, 0);
}

try {
  for (const size of new Set([SMALL, LARGE])) {
    // The tab serves the agent, without a view that would read along.
    await tab.load('/settings', 'progress, select');
    await tab.untilServing();
    const agent = await home.agent();
    await store.grow(agent, size, Math.min(size, LINKS_PER_SIZE));
    if (size === SMALL) await agent.settle();
    const { pending } = await agent.call('memory_stats', {});
    await agent.close();

    console.log(`\n${size} memories, ${store.links} links, ${pending} still to embed`);
    const graphTarget = size <= 2_000 ? 2_000 : 3_000;
    await report('page load to the list (target 1000)', RUNS, () => tab.load('/', LIST));
    const kilobytes = ((await scriptBytes()) / 1_000).toFixed(0);
    console.log(`its JavaScript, gzipped, without the workers (target 150): ${kilobytes} kB`);
    await search();
    await report('typed query to its hits (target 100)', 4 * RUNS + 1, search);
    await report(`click to the graph (target ${graphTarget})`, RUNS, openGraph);
    await report(`page load to the graph (target ${graphTarget})`, RUNS, () =>
      tab.load('/graph', GRAPH),
    );
    await report('page load to a project’s home (target 1000)', RUNS, () =>
      tab.load('/projects/shop', '[aria-label="Rules"]'),
    );
    await report('  and to its briefing', RUNS, () =>
      tab.load('/projects/shop', '[aria-label="Briefing"] .card'),
    );
    await tab.load('/?project=bulk', '[data-search]');
    const writer = await home.agent();
    await bulkActions(writer);
    await writer.close();
  }
} finally {
  await tab.close();
  await home.remove();
}
