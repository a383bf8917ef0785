import { describe, expect, it } from 'vitest';
import { INITIAL_STATE, type EngineState } from '../../../src/lib/runtime/engine/state';
import { treeOf } from '../../../src/lib/ui/documents/tree';
import { APP } from '../../../src/lib/shared/calls';
import { commandLine } from '../../../src/lib/shared/format';
import { Layout } from '../../../src/lib/ui/graph/layout';
import { problemsOf } from '../../../src/lib/ui/status';
import { firstLine, gist, spansOf } from '../../../src/lib/ui/text/inline';
import { createReplica } from '../../support/replica';

function createApp() {
  const replica = createReplica();
  let requests = 0;
  const person = async (tool: string, args = {}): Promise<any> => {
    const request = { id: `app${++requests}`, tool, args, project: '*', ...APP };
    const outcome = await replica.memora.call(request);
    if ('failure' in outcome) throw new Error(outcome.failure.message);
    return outcome.result;
  };
  const many = (count: number, entry: (index: number) => object) =>
    replica.call('create_batch', { entries: Array.from({ length: count }, (_, i) => entry(i)) });
  return { ...replica, person, many };
}

describe('the graph', () => {
  const TOPICS = ['Stripe', 'Postgres', 'Kafka', 'Terraform'];
  const tally = (clusters) => Object.fromEntries(clusters.map((c) => [c.label, c.count]));

  it('clusters by project, then by tag or name, and loses no memory', async () => {
    const { person, many } = createApp();
    await many(400, (i) => ({
      content: `Note ${i} about ${TOPICS[i % 4]}`,
      tags: i % 4 === 0 ? ['payments'] : [],
    }));
    await many(30, (i) => ({ content: `Thought ${i}`, project: 'side' }));

    const top = await person('app_graph');
    expect(top.nodes).toEqual([]);
    expect(tally(top.clusters)).toEqual({ demo: 400, side: 30 });
    const demo = await person('app_graph', { open: top.clusters[0].id });
    expect(tally(demo.clusters.slice(2))).toEqual({
      payments: 100,
      '“Postgres”': 100,
      '“Kafka”': 100,
      '“Terraform”': 100,
    });
    const focused = await person('app_graph', { focus: 3 });
    expect(focused.path).toEqual(['/p%3Ademo', '/p%3Ademo/w%3Akafka']);
    expect(focused.nodes).toHaveLength(100);
  });

  it('puts an untagged memory with the tag that it names, and brings neighbours from afar', async () => {
    const { person, many, call } = createApp();
    await many(300, (i) => ({
      content: `Ticket ${i} about ${TOPICS[i % 4]}`,
      tags: i % 3 === 0 || i % 4 === 3 ? [] : [TOPICS[i % 4].toLowerCase()],
    }));
    const { clusters } = await person('app_graph');
    expect(tally(clusters)).toEqual({ stripe: 75, postgres: 75, kafka: 75, Other: 75 });

    await call('link', { from_id: 1, to_id: 2 });
    const graph = await person('app_graph', { focus: 1 });
    expect(graph.nodes.filter(({ guestOf }) => guestOf)).toMatchObject([{ id: 2, guestOf: 1 }]);
    expect(graph.edges).toMatchObject([{ from: '1', to: '2' }]);
    expect(new Layout().place(graph).has('2')).toBe(true);
  });

  it('splits memories that share nothing by age, and keeps its clusters as more arrive', async () => {
    const { person, many } = createApp();
    await many(300, (i) => ({ content: `№ ${i}` }));
    const before = await person('app_graph');
    expect(before.clusters.map(({ label }) => label)).toContain('#1 – #60');
    await many(200, (i) => ({ content: `№ ${i} again`, tags: ['new'] }));
    const after = await person('app_graph', { horizon: before.horizon });
    expect(after.clusters.map(({ id }) => id)).toEqual(before.clusters.map(({ id }) => id));
    expect(after.clusters.at(-1).count).toBe(260);
  });

  it('moves nothing when a memory arrives, and puts it beside what it is linked to', async () => {
    const { person, many, add, call } = createApp();
    await many(30, (i) => ({ content: `Note ${i}` }));
    const layout = new Layout();
    const before = layout.place(await person('app_graph'));
    await call('link', { from_id: await add('A late note'), to_id: 30 });
    const after = layout.place(await person('app_graph'));
    for (const [id, place] of before) expect(after.get(id)).toEqual(place);
    const distance = (id: string) =>
      Math.hypot(after.get(id)!.x - after.get('31')!.x, after.get(id)!.y - after.get('31')!.y);
    expect(distance('30')).toBeLessThan(4 * after.get('31')!.r);
    expect(Math.min(...[...before.keys()].map(distance))).toBeGreaterThan(after.get('31')!.r);
  });
});

describe('the timeline', () => {
  it('has one event for each write, and each undo takes its write back', async () => {
    const { person, add, call, listed } = createApp();
    await add('Sessions are in Redis');
    await add('Mira likes tea');
    await call('update', { memory_id: 1, content: 'Sessions are in Postgres' });
    await call('link', { from_id: 2, to_id: 1 });
    await call('delete', { memory_id: 2 });
    const events = async (actions: string[] = []) =>
      (await person('app_timeline', { actions })).events;
    expect((await events()).map(({ action }) => action).join(' ')).toBe(
      'deleted linked edited created created',
    );

    for (const action of ['deleted', 'linked', 'edited']) {
      const [{ undo }] = await events([action]);
      await person(undo.tool, undo.args);
    }
    expect(await listed()).toEqual([1, 2]);
    expect(await person('app_memory', { memory_id: 1 })).toMatchObject({
      text: 'Sessions are in Redis',
      links: [],
    });
    expect((await events(['deleted', 'linked'])).map(({ undo }) => undo)).toEqual([
      undefined,
      undefined,
    ]);
  });

  it('takes back tags, a closing and an unlinking, and leaves what came after them', async () => {
    const { person, add, call } = createApp();
    await call('create_todo', { content: 'Rotate the key' });
    await add('Keys last a year');
    await call('link', { from_id: 2, to_id: 1, edge_type: 'references' });
    const before = await person('app_memory', { memory_id: 1 });
    await call('unlink', { from_id: 1, to_id: 2 });
    const metadata = { status: 'closed', closed_reason: 'complete' };
    await call('update', { memory_id: 1, metadata, tags: ['auth'] });
    await call('update', { memory_id: 1, tags: ['auth', 'later'] });

    const [, closing, unlinking] = (await person('app_timeline')).events;
    expect(closing.reason).toContain('status: closed');
    for (const { undo } of [closing, unlinking]) await person(undo.tool, undo.args);
    const after = await person('app_memory', { memory_id: 1 });
    expect(after.tags.toSorted()).toEqual(['later', ...before.tags]);
    expect(after.metadata).toEqual(before.metadata);
    expect(after.links).toMatchObject([{ type: 'referenced_by', card: { id: 2 } }]);
    const { events } = await person('app_timeline');
    const again = events.filter(({ id }) => id === closing.id || id === unlinking.id);
    expect(again.map(({ undo }) => undo)).toEqual([undefined, undefined]);
  });

  it('shows a long document as one event, and nothing of what was purged', async () => {
    const { person, add, call } = createApp();
    await person('memory_purge', { memory_id: await add('The word is swordfish') });
    const steps = Array.from({ length: 90 }, (_, index) => `${index + 1}. Step`);
    await call('store_document', {
      document_key: 'plan',
      content: `# Plan\n\n${steps.join('\n')}`,
    });
    const { events } = await person('app_timeline');
    expect(events).toMatchObject([
      { action: 'created', text: 'Plan', others: 0 },
      { action: 'purged' },
    ]);
    expect(JSON.stringify(events)).not.toContain('swordfish');
    expect(await person('app_overview')).toMatchObject({ memories: 1, documents: 1 });
  });
});

it('has a message for every state that needs one', () => {
  const failure = { error: 'x', message: 'The disk is full.' };
  const said = (state: Partial<EngineState>) =>
    problemsOf({ ...INITIAL_STATE, phase: 'ready', filled: true, link: 'connected', ...state })
      .map(({ text }) => text)
      .join(' ');
  expect(said({})).toBe('');
  expect(said({ failure })).toBe(failure.message);
  expect(said({ rejection: failure, hub: { problem: failure } as any })).toBe(failure.message);
  expect(said({ link: 'refused' })).toContain('pair it again');
  expect(said({ link: 'foreign' })).toContain('not the hub');
  expect(said({ link: 'down', unsent: 2 })).toContain('2 changes will reach');
  expect(said({ link: 'down', filled: false })).toContain('no copy of your memories');
});

it('links a mention to the memory that it meant, and no other number', () => {
  expect(spansOf('See #4, PR #9 and `#4`', { 4: 7 }).filter(({ id }) => id)).toEqual([
    { text: '#4', id: 7 },
  ]);
});

it('shows Markdown as prose in a list, and leaves code and globs alone', () => {
  const text =
    '# Build\n\n- Run **only** [this](https://a.example) on `**/*.ts`\n```sh\nmake\n```\nDone';
  expect(gist(text)).toBe('Build · Run only this on `**/*.ts` … Done');
  expect(firstLine(text)).toBe('Build');
  expect(gist('Ignore src/**/*.js and a[0](x), see #4')).toBe(
    'Ignore src/**/*.js and a[0](x), see #4',
  );
  expect(gist('```\nonly code\n```')).toContain('only code');
});

it('quotes a path with spaces and quotes for the shell', () => {
  expect(commandLine(['node', "/o'b/My Files/m.js"])).toBe(`node '/o'\\''b/My Files/m.js'`);
});

it('keeps two sections of one title apart in a fragment tree', () => {
  const paths = [['A'], ['A', 'B'], ['C'], ['A']];
  const tree = treeOf(paths.map((path, id) => ({ id, path, kind: 'risk', text: '' })));
  expect(tree.children).toMatchObject([{ size: 2 }, { size: 1 }, { size: 1 }]);
});
