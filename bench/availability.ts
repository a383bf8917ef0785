/** `npm run bench`: how soon the memory is there, measured through a real MCP client. */
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { chromium } from '@playwright/test';
import { findBrowser } from '../bridge/browser/find';
import { Home, type Agent } from './home';
import { seeded } from './random';
import { report } from './report';

const MEMORIES = Number(process.argv[2] ?? 10_000);
const RUNS = 5;

const random = seeded(1);
const pick = (words: string): string => words.split(' ').at(random() * words.split(' ').length)!;
const subject = (): string =>
  `${pick('billing search ingest mailer gateway export admin mobile auth reports')} ${pick('worker API cache queue schema client job index')}`;
const note = (n: number): string =>
  `The ${subject()} ${pick('retries logs rejects batches caches validates')} ${pick('uploads invoices tokens events orders webhooks')} since ticket OPS-${n}.`;

async function timed(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

async function search(agent: Agent): Promise<void> {
  const { count, warning } = await agent.call('memory_hybrid_search', {
    query: `what does the ${subject()} ${pick('retry log reject')}`,
  });
  if (warning ?? count === 0) throw new Error(warning ?? 'The search found nothing.');
}

const home = await Home.create();

/** From the moment that a serving tab goes, with no headless browser running, to the next answer. */
async function handover(how: 'closes' | 'freezes'): Promise<number> {
  await home.stop();
  const agent = await home.agent();
  const browser = await chromium.launchPersistentContext(join(home.root, 'user'), {
    executablePath: findBrowser(process.env.MEMORA_BROWSER),
  });
  const page = await browser.newPage();
  await page.goto(await home.link());
  while ((await home.status()).engine?.kind !== 'tab') await sleep(200);
  await search(agent);
  await sleep(3_000);
  const devtools = await browser.newCDPSession(page);
  await devtools.send('Debugger.enable');
  if (how === 'closes') await page.close();
  else {
    const paused = new Promise((resolve) => devtools.once('Debugger.paused', resolve));
    page.evaluate('debugger').catch(() => undefined);
    await paused;
  }
  const time = await timed(() => search(agent));
  await browser.close();
  return time;
}

try {
  const agent = await home.agent();
  await agent.settle();
  await report(`Store and embed ${MEMORIES} memories`, 1, () =>
    timed(async () => {
      for (let from = 0; from < MEMORIES; from += 1_000) {
        const entries = Array.from({ length: Math.min(1_000, MEMORIES - from) }, (_, n) => ({
          content: note(from + n),
        }));
        await agent.call('memory_create_batch', { entries });
      }
      await agent.settle();
    }),
  );
  await report('Hybrid search, warm', 51, () => timed(() => search(agent)));
  let written = MEMORIES;
  await report('One durable write, embedded', 51, () =>
    timed(() => agent.call('memory_create', { content: note(written++) })),
  );
  await report('Absorb one fact (the worst loads the judge)', 11, () =>
    timed(() => agent.call('memory_absorb', { facts: [note(written++)] })),
  );

  await report('Process start to tools/list', RUNS, async () => {
    await home.stop();
    const time = await timed(async () => (await home.agent()).client.listTools());
    await sleep(1_000);
    return time;
  });
  const firstSearch = (): Promise<number> => timed(async () => search(await home.agent()));
  await report('First search, from nothing running', RUNS, () => home.stop().then(firstSearch));
  await report('Handover when the tab closes', 3, () => handover('closes'));
  await report('Handover when the tab freezes unannounced', 3, () => handover('freezes'));
  await report('First search after the profile is deleted', 1, async () => {
    await home.stop();
    rmSync(join(home.dir, 'browser'), { recursive: true });
    return firstSearch();
  });
} finally {
  await home.remove();
}
