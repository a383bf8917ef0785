import { expect, expectEngine, test } from '../support/fixtures';
import { MOVED, REDIS, expectRecall } from '../support/story';

test('an agent absorbs an update, and after a restart recalls only what is current', async ({
  home,
  launch,
  openTab,
}) => {
  const page = await openTab();
  const requested: string[] = [];
  page.context().on('request', (request) => requested.push(request.url()));
  const agent = await home.agent();
  await agent.settle();

  expect((await agent.call('memory_absorb', { facts: [REDIS] })).decisions).toMatchObject([
    { action: 'created', memory_id: 1 },
  ]);
  await expect(page.getByText(REDIS).first()).toBeVisible();
  expect((await agent.call('memory_absorb', { facts: [MOVED] })).decisions).toMatchObject([
    {
      action: 'superseded',
      memory_id: 2,
      target_id: 1,
      judge: expect.stringContaining('memora-judge'),
    },
  ]);
  await expect(page.getByText(MOVED).first()).toBeVisible();
  expect(
    requested.filter((url) => !url.startsWith(home.url) && !/^(data|blob):/.test(url)),
  ).toEqual([]);

  await page.context().close();
  await home.stop();
  const reopened = await (await launch()).newPage();
  const next = await home.agent();
  await expect.poll(async () => (await home.status()).hub).not.toBeNull();
  await reopened.goto(home.url);
  await expectEngine(home, 'tab');
  await expectRecall(next);
});

test('the real judge tells the five outcomes apart, with progress, and a call can be cancelled', async ({
  home,
}) => {
  const agent = await home.agent();
  await agent.settle();
  const progress: number[] = [];
  const facts = [
    'The billing worker retries failed jobs three times.',
    'Failed jobs in the billing worker get three retries.',
    'The billing worker never retries failed jobs.',
    'Mira prefers tabs to spaces.',
    'Staging runs on Postgres 15.',
    'Production runs on Postgres 14.',
    'Staging was upgraded from Postgres 15 to Postgres 16.',
  ];
  const { decisions } = await agent.call(
    'memory_absorb',
    { facts },
    { onprogress: (step) => progress.push(step.progress) },
  );
  expect(decisions[1]!.action).toBe('skipped');
  expect(decisions[2]!.action).toBe('contradicted');
  expect(decisions[3]!.action).toBe('created');
  expect(decisions[5]!.action).toBe('linked');
  expect(decisions[6]).toMatchObject({
    action: 'superseded',
    target_ids: [decisions[4]!.memory_id],
  });
  expect(progress.slice(0, 3)).toEqual([1, 2, 3]);

  const cancel = new AbortController();
  const many = Array.from({ length: 100 }, (_, n) => `Service number ${n} is owned by team ${n}.`);
  const call = agent.call(
    'memory_absorb',
    { facts: many, project: 'many' },
    { signal: cancel.signal, onprogress: () => cancel.abort() },
  );
  await expect(call).rejects.toThrow();
  // Absorbs take turns, so by the end of this one the cancelled call would have gone on for 20 facts.
  await agent.call('memory_absorb', { facts: many.slice(0, 20), project: 'other' });
  expect((await agent.call('memory_stats', { project: 'many' })).total_memories).toBeLessThan(15);
});
