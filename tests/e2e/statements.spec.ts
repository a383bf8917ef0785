import { expect, test } from '../support/fixtures';

const RENDER = 'Thumbnails are rendered by ImageMagick in the web process.';
const REST =
  'Originals go to the cold bucket after a year. Never resize in a request handler, it timed out on panoramas.';
const SWAP =
  'Spent the morning on image memory. Swapped ImageMagick for libvips, peak RSS is a third of what it was.';

test('the real judge retires what changed, and no more', async ({ home }) => {
  const agent = await home.agent();
  await agent.settle();
  let projects = 0;
  const absorb = async (...facts: string[]) => {
    const project = `case-${++projects}`;
    const { decisions } = await agent.call('memory_absorb', { facts, project });
    const { open_reviews } = await agent.call('memory_stats', { project });
    const retired = decisions.flatMap((decision) => decision.retired ?? []);
    const { action } = decisions.at(-1)!;
    return { facts, action, retired: retired.map(({ text }) => text), open_reviews };
  };

  for (const [old, rest, change] of [
    [RENDER, REST, SWAP],
    [
      'Added a retry wrapper around the tax client to hide the flaky sandbox.',
      'Invoices are numbered per year.',
      'Took the retry wrapper off the tax client again. It filed two returns twice.',
    ],
    ['Carts are kept in Redis', 'with a 30 minute TTL.', 'Carts moved from Redis to DynamoDB.'],
  ]) {
    expect
      .soft(await absorb(`${old} ${rest}`, change))
      .toMatchObject({ action: 'linked', retired: [old], open_reviews: 0 });
  }

  const hugo = 'The docs site is built with Hugo.';
  expect
    .soft(await absorb(hugo, 'The docs site is now built with Astro.'))
    .toMatchObject({ action: 'superseded', retired: [hugo] });

  const nightly = 'The nightly job runs at 02:00.';
  expect
    .soft(
      await absorb(
        nightly,
        `Recalled from memory #1: ${nightly} (saved by claude-code, 2 days ago)`,
      ),
    )
    .toMatchObject({ action: 'skipped', retired: [] });

  for (const facts of [
    ['Format: `poetry run ruff format .`', 'Lint: `poetry run ruff check .`'],
    [
      'GET /api/books returns the books',
      'POST /api/books adds a book',
      'DELETE /api/books/:id removes a book',
    ],
    ['PR 311 was merged', 'PR 312 was merged'],
    [301, 302, 303, 304].map((build) => `Build ${build} failed on the arm runner`),
    ['We use pnpm as the package manager.', 'In 2021 we switched the package manager to Yarn.'],
    [
      'Import from CSV: `shelf import csv`',
      'Still moving the importers to the new reader: CSV is done, XML is next, and three tests fail.',
    ],
    ['Сборка запускается каждую ночь.', 'Сборка запускается только вручную по пятницам.'],
  ]) {
    expect.soft(await absorb(...facts)).toMatchObject({
      action: expect.stringMatching(/linked|created/),
      retired: [],
      open_reviews: 0,
    });
  }

  await agent.call('memory_create_todo', { content: 'Add an index on orders.customer_id.' });
  const done = await agent.call('memory_absorb', {
    facts: ['Added the index on orders.customer_id.'],
  });
  expect(done.decisions[0]!.settle).toContain('close it: memory_update');
});
