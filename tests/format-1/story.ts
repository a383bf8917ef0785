/** A few weeks on two devices, which use every kind of change that format 1 began with. */
import { GIF, PNG } from '../support/images';
import type { Device } from './device';

export const PURGED_WORD = 'Quillfeather';

const runbook = (wait: string) => `# Deploy runbook

Read this before a release.

## Steps

1. Tag the commit.
2. Wait ${wait} for the canary.

## Risks

| Risk | Answer |
| --- | --- |
| A failed migration | Restore last night's dump |
`;

const DAY = 24 * 60 * 60 * 1000;

/** `pause` is called between the chapters, after the clocks have moved. */
export async function tellStory(laptop: Device, desktop: Device, pause = async () => {}) {
  const { call } = laptop;
  const add = async (content: string, args = {}, device = laptop): Promise<number> =>
    (await device.call('memory_create', { content, ...args })).memory.id;
  const absorb = async (fact: string) =>
    (await call('memory_absorb', { facts: [fact] })).decisions[0];
  const rule = laptop.replica.models.rule.bind(laptop.replica.models);
  const nextDay = async () => {
    for (const device of [laptop, desktop]) device.replica.clock.now += DAY;
    await pause();
  };
  const syncBoth = async () => {
    for (const device of [laptop, desktop, laptop, desktop]) await device.sync();
  };

  // A chain of three, a skipped fact, a decision that was undone, and two open reviews.
  rule('stored in Redis', 'to Postgres', 'update');
  rule('to Postgres', 'to DynamoDB', 'update');
  rule('run on Fridays', 'every Friday', 'duplicate');
  rule('built with Hugo', 'built with Astro', 'update');
  rule('are in euros', 'are in dollars', 'contradiction');
  rule('cache is warmed', 'cache is filled', 'update', 0.6);
  await absorb('Sessions are stored in Redis');
  const backups = (await absorb('Backups run on Fridays')).memory_id;
  await absorb('The docs site is built with Hugo');
  await absorb('Prices are in euros');
  await absorb('The cache is warmed at start');
  await nextDay();
  await absorb('Sessions moved from Redis to Postgres');
  await absorb('Backups run every Friday');
  const astro = await absorb('The docs site is now built with Astro');
  await call('memory_review', { undo: astro.decision_id });
  await absorb('Prices are in dollars');
  await absorb('The cache is filled on demand');
  await nextDay();
  const sessions = (await absorb('Sessions moved from Postgres to DynamoDB')).memory_id;

  // Edits, links, a mention, work items and a duplicate that a person settled.
  const office = await add('Büro in Malmö: 会議 on Mondays 🌱', {
    tags: ['team/office', 'draft'],
    metadata: { floor: 2, room: 'B', keys: { spare: true } },
  });
  await call('memory_update', {
    memory_id: office,
    content: `Büro in Malmö: 会議 on Tuesdays 🌱, before the backup of #${backups}`,
    tags: ['team/office', 'shared-cache'],
    metadata: { floor: 3, room: null },
  });
  await call('memory_boost', { memory_id: office, boost_amount: 0.5 });
  const { events } = await call('memory_events_poll');
  await call('memory_events_clear', { event_ids: events.map(({ id }) => id) });
  await call('memory_link', { from_id: office, to_id: backups, edge_type: 'references' });
  await call('memory_link', { from_id: sessions, to_id: backups, bidirectional: false });
  await call('memory_link', { from_id: office, to_id: sessions });
  await call('memory_unlink', { from_id: office, to_id: sessions });
  await call('memory_create_todo', { content: 'Add an index on orders', priority: 'high' });
  await call('memory_create_issue', {
    content: 'Checkout times out',
    status: 'closed',
    closed_reason: 'complete',
  });
  const invoices = await add('Invoices are numbered per year');
  const repeat = await add('Invoice numbers start again each January');
  await call('memory_review', { memory_id: repeat, match_id: invoices, verdict: 'duplicate' });
  const source_id = await add('The tax sandbox is flaky', { tags: ['tax'] });
  const target_id = await add('Tax returns are filed monthly');
  await call('memory_merge', { source_id, target_id });
  await nextDay();

  // A document in two versions, images, the trash, and other projects.
  for (const [index, wait] of ['ten minutes', 'an hour'].entries())
    await call('memory_store_document', {
      document_key: 'docs/deploy',
      content: runbook(wait),
      version: index + 1,
    });
  const logo = await add('The logo is one green pixel');
  await call('memory_upload_image', { memory_id: logo, data: PNG, caption: 'Logo' });
  await call('memory_upload_image', { memory_id: logo, data: GIF });
  await call('memory_delete', { memory_id: await add('Lunch is at noon'), reason: 'not for here' });
  const wiki = await add('The wiki is read-only');
  await call('memory_delete', { memory_id: wiki });
  await call('memory_restore', { memory_id: wiki });
  await add('Sessions of the blog last a week', { project: 'blog' });
  await add('Mira prefers short commit subjects', { project: 'global' });
  laptop.replica.models.available = false;
  await absorb('Parcels are weighed in grams');
  laptop.replica.models.available = true;
  await syncBoth();
  await nextDay();

  // Apart, the two give out one number twice and edit one text.
  const theirs = (await desktop.call('memory_list', { query: 'wiki' })).memories[0].id;
  await call('memory_update', { memory_id: wiki, content: 'The wiki is archived' });
  await add('Staging is reset every night');
  desktop.replica.clock.now += 1000;
  await desktop.call('memory_update', {
    memory_id: theirs,
    content: 'The wiki is closed',
    tags: ['docs'],
  });
  await add('Comments are moderated by hand', { project: 'blog' }, desktop);
  await syncBoth();
  await nextDay();

  const doomed = await add(`The landlord is called ${PURGED_WORD}`);
  await call('memory_link', { from_id: doomed, to_id: office });
  await call('memory_upload_image', { memory_id: doomed, data: PNG });
  await syncBoth();
  await pause();
  await call('memory_purge', { memory_id: doomed });
  await syncBoth();
}
