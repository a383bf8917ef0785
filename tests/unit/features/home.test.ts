import { describe, expect, test } from 'vitest';
import { DAY_MS } from '../../../src/lib/shared/time';
import { createReplica } from '../../support/replica';
import { bring } from '../../support/transfer';
import { createWorkspace } from '../../support/workspace';

const TRIED = 'Tried RabbitMQ for the invoice queue to speed up the billing run.';
const REASON = 'Failover dropped every queued invoice, and 300 customers were never billed.';
const PLAN = '1. Move the invoice queue to RabbitMQ.';

function createApp() {
  const r = createReplica();
  r.models.available = false;
  const ask = (tool: string, args = {}, project = '*') =>
    r.call('', args, { tool, caller: 'person', project });
  const home = (args = {}) => ask('app_home', { project: 'demo', ...args });
  return {
    ...r,
    ask,
    home,
    plan: async () => (await ask('hook_plan', { plan: PLAN }, 'demo')).ids,
  };
}

const ids = ({ items }) => items.map(({ id }) => id);

describe('a project’s home', () => {
  test('lists what its agents see: every pin, then some rules, and rejections with reasons', async () => {
    const r = createApp();
    for (let n = 1; n <= 8; n++) await r.add(`Never import module ${n} from a test.`);
    const rejection = await r.add(`${TRIED} ${REASON}`);
    const global = await r.add('Staging is shared with sales.', { project: 'global' });
    await r.add('Never deploy on a Friday.', { project: 'other' });
    await r.call('create_todo', { content: 'Write the runbook.' });
    for (const memory_id of [1, global]) await r.ask('memory_pin', { memory_id });

    const home = await r.home();
    expect(home).toMatchObject({ memories: 10, work: 1, rules: { total: 9 } });
    expect(ids(home.rules)).toEqual([global, 1, 8, 7, 6, 5, 4]);
    expect(home.rejections.items).toMatchObject([
      { id: rejection, attempts: [{ tried: TRIED, why: REASON }] },
    ]);
    expect((await r.home({ most: { rules: 30 } })).rules.items).toHaveLength(9);
  });

  test('has its own reviews, and the drifted notes that are still current', async () => {
    const r = createApp();
    for (const project of ['demo', 'demo', 'other', 'other']) await r.add('Port 80', { project });
    for (const from_id of [2, 4])
      await r.call('link', { from_id, to_id: from_id - 1, edge_type: 'contradicts' });
    await r.call('delete', { memory_id: await r.add('Releases go out with deploy.sh') });
    const home = await r.home({ drifted: [1, 3, 5, 99] });
    expect(home.reviews).toMatchObject({ total: 1, items: [{ memory_id: 2, match_id: 1 }] });
    expect(ids(home.drifted)).toEqual([1]);
  });

  test('is found under an earlier name, and an unknown name is said to be that', async () => {
    const r = createApp();
    await r.add('Port 80');
    await r.ask('projects_rename', { from: 'demo', to: 'shop' });
    const home = await r.home();
    expect(home).toMatchObject({ name: 'shop', memories: 1 });
    expect(home.names).toContain('demo');
    await expect(r.home({ project: 'shpo' })).rejects.toThrow('There is no project called shpo.');
  });

  test('gives one entry for a note’s warnings, whose marks can be taken back one by one', async () => {
    const r = createApp();
    await r.add(`${TRIED} ${REASON}`);
    await r.plan();
    r.clock.now += DAY_MS;
    await r.plan();
    for (let n = 0; n < 3; n++) await r.ask('warnings_rate', { memory_id: 1, helpful: false });
    expect((await r.home()).warned.items).toMatchObject([
      { id: 1, times: 2, moments: ['plan'], lastAt: r.clock.now, muted: true },
    ]);
    await r.ask('warnings_rate', { memory_id: 1, helpful: true, keep: 2 });
    expect((await r.home()).warned.items).toMatchObject([{ unhelpful: 2, muted: false }]);
  });

  test('leaves out the warnings of a note that has been outdated whole', async () => {
    const r = createApp();
    await r.add(`${TRIED} ${REASON}`);
    await r.plan();
    const quotes = [
      { text: TRIED, start: 0 },
      { text: REASON, start: TRIED.length + 1 },
    ];
    await r.ask('app_outdate', { memory_id: 1, quotes, content: 'The queue is durable now.' });
    expect(await r.plan()).toEqual([]);
    expect(await r.home()).toMatchObject({ warned: { total: 0 }, rejections: { total: 0 } });
  });
});

test('the timeline has a memory’s move, and no empty event for a project’s record', async () => {
  const r = createApp();
  await r.add('Port 80');
  await r.ask('projects_rename', { from: 'demo', to: 'shop' });
  await r.call('update', { memory_id: 1, move_to: 'global' });
  const { events } = await r.ask('app_timeline');
  expect(events.map(({ action }) => action)).toEqual(['edited', 'created']);
});

describe('the briefing in the app', () => {
  test.each([
    ['claude-code', ['AGENTS.md'], ['AGENTS.md']],
    ['claude-code', ['AGENTS.md', 'CLAUDE.md'], ['CLAUDE.md']],
    ['codex', ['AGENTS.md', 'CLAUDE.md'], ['AGENTS.md']],
    [undefined, ['AGENTS.md'], []],
  ])('is the hook’s, for %s with %j', async (client, files, loaded) => {
    const r = createApp();
    await r.add('Never deploy on a Friday.');
    await r.add('Never use tabs.', { project: 'other' });
    const texts = files.map((file, n) => [file, `- Always sign release ${n}.`]);
    await bring(r, Object.fromEntries(texts), { project: 'demo' });
    const { text } = await r.ask('hook_briefing', { client, loaded }, 'demo');
    expect(text.split('Always sign').length - 1).toBe(files.length - loaded.length);
    expect(await r.ask('app_briefing', { project: 'demo', client })).toMatchObject({
      text,
      loaded,
    });
  });

  test('marks the drift of a check as the checkout does', async () => {
    const w = createWorkspace({ 'deploy.sh': 'rsync\n' });
    await w.note('Releases go out with deploy.sh');
    w.git('rm', 'deploy.sh');
    const { project, findings } = await w.call('check', {}, 'thorough');
    const drift = findings.map(({ id, drift }) => ({ id, drift }));
    const request = { tool: 'app_briefing', caller: 'person', project: '*' };
    const { text } = await w.device.call('', { project, drift }, request);
    expect(text).toContain('[deploy.sh is gone]');
    expect(text).toBe((await w.call('hook_briefing', {}, 'thorough')).text);
  });
});

test('the graph, its search and its panel agree on an earlier time', async () => {
  const r = createApp();
  await r.add('Sessions live in Redis');
  await r.add('Backups run at three');
  const as_of = new Date(r.clock.now).toISOString();
  r.clock.now += DAY_MS;
  await r.add('Sessions live in Postgres');
  await r.call('link', { from_id: 3, to_id: 1, edge_type: 'supersedes' });
  await r.call('update', { memory_id: 2, content: 'Backups run at five' });

  const graph = await r.ask('app_graph', { as_of });
  expect(graph.nodes.map(({ text }) => text)).toEqual([
    'Sessions live in Redis',
    'Backups run at three',
  ]);
  const found = async (query: string) => (await r.ask('app_list', { query, as_of })).cards;
  const [hit, ...others] = await found('sessions');
  expect([hit.id, hit.superseded_by, others]).toEqual([1, undefined, []]);
  expect(await found('backups')).toMatchObject([{ text: 'Backups run at three' }]);
  const then = (memory_id: number) => r.ask('app_memory_then', { memory_id, as_of });
  expect(await then(2)).toMatchObject({
    time: graph.at,
    memory: { text: 'Backups run at three', hasChanged: true },
  });
  expect((await then(1)).memory.links).toEqual([]);
  expect((await then(3)).memory).toBeNull();
});
