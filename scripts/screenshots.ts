/** Takes the pictures in `docs/images`, of the sample story as the judge really absorbs it. */
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { chromium } from '@playwright/test';
import sharp from 'sharp';
import { Home } from '../bench/home';
import { findBrowser } from '../bridge/browser/find';
import { git, makeRepository, write } from '../tests/support/git';

const MAX_BYTES = 200_000;
const SETTLE_MS = 2_500;

const webhooks = (days: number, where: string): string => `## Handling Stripe webhooks

The handler records each event id ${where}, and forgets it after ${days} days.

\`\`\`ts
if (!(await events.insertIfNew(event.id))) return ok();
\`\`\``;

const LATER_FACTS = [
  'Order confirmation emails are sent through Postmark.',
  'Customers log in with a magic link that is emailed to them.',
  'The shop backend is written in TypeScript and now runs on Node 22.',
  'The Postgres database is backed up every night at 05:00 UTC.',
];

const RULE = 'Never call Stripe from a migration.';
const REJECTION =
  'Tried RabbitMQ for the email queue to speed up checkout. A failover dropped every queued confirmation.';

const home = await Home.create({ MEMORA_PROJECT: 'sample-shop' });
git(write(makeRepository(home.root), { 'deploy.sh': 'fly deploy\n' }), 'add', 'deploy.sh');
git(home.root, 'commit', '-m', 'Add the deploy script');
const browser = await chromium.launchPersistentContext(join(home.root, 'user'), {
  executablePath: findBrowser(process.env.MEMORA_BROWSER),
  viewport: { width: 1280, height: 760 },
  deviceScaleFactor: 1.25,
  locale: 'en-US',
});

try {
  const page = await browser.newPage();
  const shoot = async (name: string, path: string, dark = false): Promise<void> => {
    await page.emulateMedia({ colorScheme: dark ? 'dark' : 'light' });
    await page.goto(home.url + path);
    await page.getByRole('link', { name: /Models\s*Ready/ }).waitFor();
    await page.waitForTimeout(SETTLE_MS);
    const file = `docs/images/${name}.png`;
    const picture = sharp(await page.screenshot()).png({ palette: true, dither: 0 });
    const { size } = await picture.toFile(file);
    console.log(`${file}: ${Math.round(size / 1_000)} kB`);
    if (size > MAX_BYTES) throw new Error(`${file} is too big for the README.`);
  };

  await page.goto(await home.link());
  const agent = await home.agent();
  await agent.settle();
  await page.getByRole('button', { name: 'Try sample data' }).click();
  await page.getByText('The sample is in.').waitFor({ timeout: 300_000 });
  await page.mouse.move(0, 0);

  const content = webhooks(7, 'in Redis');
  const { memory } = await agent.call('memory_create', {
    content,
    kind: 'fact',
    tags: ['payments'],
  });
  const memory_id = memory.id;
  await agent.call('memory_update', { memory_id, content: webhooks(30, 'in Postgres') });
  const { memories } = await agent.call('memory_list', { query: 'deduplicates' });
  await agent.call('memory_link', {
    from_id: memory_id,
    to_id: memories[0]!.id,
    edge_type: 'implements',
  });
  for (const fact of LATER_FACTS) await agent.call('memory_absorb', { facts: [fact] });

  await shoot('graph', '/graph', true);
  await shoot('review', '/review');
  await shoot('memory', `/memory/${memory_id}`);
  await shoot('timeline', '/timeline');

  const rule = await agent.call('memory_create', { content: RULE });
  await home.run(['pin', String(rule.memory.id)]);
  for (const content of [REJECTION, 'Releases go out with `deploy.sh`.'])
    await agent.call('memory_create', { content });
  rmSync(join(home.root, 'deploy.sh'));
  await agent.call('memory_check', {});
  await agent.call('memory_check_plan', { plan: '1. Move the email queue to RabbitMQ.' });
  await shoot('home', '/projects/sample-shop');
} finally {
  await browser.close();
  await home.remove();
}
