/** Renaming, merging and splitting projects, and moving memories between them. */
import fc from 'fast-check';
import { beforeEach, describe, expect, test } from 'vitest';
import { APP } from '../../../src/lib/shared/calls';
import { checkoutAt } from '../../../bridge/project';
import { createWorld } from '../../support/checkouts';
import { git } from '../../support/git';
import { contents } from '../../support/sync';
import { archiveOf, bring } from '../../support/transfer';

let w: ReturnType<typeof createWorld>;
let d: ReturnType<typeof w.device>;
beforeEach(() => {
  w = createWorld();
  d = w.device();
});

const projectsOf = (device = d) => device.db.column('SELECT project FROM memories ORDER BY number');
const timeline = async (args = {}) =>
  (await d.call('', args, { tool: 'app_timeline', caller: 'person' })).events;
const supersede = (from_id: number, to_id: number) =>
  d.call('link', { from_id, to_id, edge_type: 'supersedes' });

describe('a rename', () => {
  test('leaves the old name leading to the project, and is undone by another', async () => {
    const shop = w.folder('shop');
    await d.from(shop, 'absorb', { facts: ['Orders are kept for ten years.'] });
    const repeat = await d.absorb('Orders are kept for ten years.', { project: 'shop' });
    await d.projects('rename', { from: 'shop', to: 'store' });

    await d.call('create', { content: 'By the variable' }, { project: 'shop' });
    await d.call('create_batch', { entries: [{ content: 'By an entry', project: 'shop' }] });
    await d.call('review', { undo: repeat.decision_id });
    expect(await d.save(shop, 'By the folder')).toBe('store');
    expect(projectsOf()).toEqual(Array(5).fill('store'));
    expect(await d.listed({ project: 'shop' })).toHaveLength(5);
    expect(await d.found('orders', { project: 'store' })).toContain(1);
    expect((await d.call('review', { decisions: true, project: 'store' })).count).toBe(2);
    expect(await timeline({ project: 'store' })).toHaveLength(6);
    expect((await d.call('verify_integrity')).status).toBe('ok');

    await d.projects('rename', { from: 'store', to: 'shop' });
    expect((await d.projects()).projects).toMatchObject([
      { name: 'shop', memories: 5, formerly: ['store'], folders: [shop] },
    ]);
  });

  test('does not make a second import of the same file add anything', async () => {
    const files = {
      'python.json': JSON.stringify([{ id: 1, content: 'From Python', project: 'shop' }]),
      'memory.jsonl': '{"type":"entity","name":"Mira","entityType":"person","observations":[]}',
      'CLAUDE.md': '- Use pnpm',
    };
    expect((await bring(d, files, { project: 'shop' })).added).toBe(3);
    await d.projects('rename', { from: 'shop', to: 'store' });
    for (const project of ['shop', 'store'])
      expect(await bring(d, files, { project })).toMatchObject({ added: 0, known: 3 });
  });
});

test.each([
  ['rename', { from: 'nowhere', to: 'x' }, 'there is no project nowhere'],
  ['rename', { from: 'blog', to: 'store' }, 'store is another project'],
  ['rename', { from: 'blog', to: 'shop' }, 'shop still leads to the project store'],
  ['rename', { from: 'blog', to: 'global' }, 'stands for all projects'],
  ['rename', { from: 'blog', to: 'my blog' }, 'must be 1 to 64 of a-z, 0-9, _ and -.'],
  ['merge', { from: 'global', into: 'blog' }, 'stands for all projects'],
  ['merge', { from: 'shop', into: 'store' }, 'are the same project'],
  ['merge', { from: 'blog', into: 'stroe' }, 'there is no project stroe'],
  ['split', { name: 'blog' }, 'has not been merged'],
])('%s %j is refused', async (action, args, message) => {
  for (const project of ['shop', 'blog', 'global']) await d.add('Some text', { project });
  await d.projects('rename', { from: 'shop', to: 'store' });
  await expect(d.projects(action, args)).rejects.toThrow(message);
  expect(projectsOf()).toEqual(['store', 'blog', 'global']);
});

describe('a merge', () => {
  test('is undone by a split, with what each checkout stored meanwhile', async () => {
    const [web, api] = [w.folder('web'), w.folder('api')];
    await d.save(web, 'Web one');
    await d.save(api, 'Api one');
    await d.projects('merge', { from: 'api', into: 'web' });
    expect(await d.save(api, 'Api two')).toBe('web');
    await d.save(web, 'Web two');
    expect(await d.listed({ project: 'api' })).toEqual([1, 2, 3, 4]);
    await supersede(4, 2);
    await d.projects('rename', { from: 'web', to: 'api' });

    expect(await d.projects('split', { name: 'api' })).toEqual({
      project: 'api',
      from: 'web',
      replaced: [{ id: 2, by: 4 }],
    });
    expect(projectsOf()).toEqual(['web', 'api', 'api', 'web']);
  });

  test('lets the two find their duplicates', async () => {
    for (const project of ['web', 'api']) await d.add('Deploys go out on Tuesday', { project });
    const pairs = async () => (await d.call('find_duplicates', { project: 'web' })).pairs;
    expect(await pairs()).toHaveLength(0);
    await d.projects('merge', { from: 'api', into: 'web' });
    expect(await pairs()).toHaveLength(1);
  });
});

test('a clone of a template that was given its own remote can be split off', async () => {
  const [template, mine] = ['git@example.com:acme/starter', 'git@example.com:me/blog'];
  const [starter, blog] = [w.repository('starter', template), w.repository('blog', template)];
  await d.save(starter, 'Of the template');
  await d.texts(blog);
  git(blog, 'remote', 'set-url', 'origin', mine);
  expect(await d.save(blog, 'Of the blog')).toBe('starter');

  const split = await d.projects('split_checkout', { checkout: checkoutAt(d.home, blog) });
  expect(split).toMatchObject({ project: 'blog', from: 'starter' });
  await d.call('update', { memory_id: 2, move_to: 'blog' });
  for (const cwd of [blog, w.repository('clone', mine)])
    expect(await d.texts(cwd)).toEqual(['Of the blog']);
  expect(await d.texts(starter)).toEqual(['Of the template']);

  await d.projects('merge', { from: 'blog', into: 'starter' });
  expect(await d.texts(blog)).toHaveLength(2);
});

describe('move_to', () => {
  test('takes the chain along, from any of its versions, and the timeline undoes it', async () => {
    for (const text of ['First', 'Second', 'Third', 'Third again', 'Only linked'])
      await d.add(text);
    await supersede(2, 1);
    await supersede(3, 2);
    await d.call('review', { memory_id: 4, match_id: 3, verdict: 'duplicate' });
    await d.call('link', { from_id: 5, to_id: 3 });
    await d.call('delete', { memory_id: 1 });
    const as_of = new Date(d.clock.now).toISOString();
    d.clock.now += 60_000;

    expect(await d.call('update', { memory_id: 2, move_to: 'shop', tags: ['x'] })).toMatchObject({
      memory: { id: 2, project: 'shop', tags: ['x'] },
      moved: { from: 'demo', to: 'shop', count: 4 },
    });
    expect(projectsOf()).toEqual(['shop', 'shop', 'shop', 'shop', 'demo']);
    expect([await d.listed(), await d.listed({ project: 'shop' })]).toEqual([[5], [3]]);
    expect(await d.listed({ as_of })).toEqual([3, 5]);

    const [{ reason, undo }] = await timeline();
    expect(reason).toContain('moved from demo to shop');
    await d.call('update', undo.args, APP);
    expect(projectsOf()).toEqual(Array(5).fill('demo'));
  });

  test('does not take away the successor that another project sees', async () => {
    await d.add('Tabs');
    await d.add('Spaces', { project: 'global' });
    await supersede(2, 1);
    await expect(d.call('update', { memory_id: 2, move_to: 'shop', tags: ['x'] })).rejects.toThrow(
      '#2 replaces #1 of the project "demo"',
    );
    expect(await d.listed({ tags_any: ['x'] })).toEqual([]);
    await d.call('update', { memory_id: 1, move_to: 'shop' });
    expect(projectsOf()).toEqual(['shop', 'global']);
  });

  test('moves every version of a document, unless its key is taken there', async () => {
    const store = (text: string, project = 'demo') =>
      d.call('store_document', { document_key: 'plan', content: `# Plan\n\n${text}`, project });
    await store('One');
    await store('Two');
    await d.call('update', { memory_id: 1, move_to: 'shop' });
    expect(new Set(projectsOf())).toEqual(new Set(['shop']));
    await store('Three');
    await expect(d.call('update', { memory_id: 1, move_to: 'demo' })).rejects.toThrow('of its own');
  });

  test('is what another `project` points to', async () => {
    await d.add('Some text');
    const { memory, warning } = await d.call('update', {
      memory_id: 1,
      project: 'shop',
      tags: ['x'],
    });
    expect([memory.project, memory.tags]).toEqual(['demo', ['x']]);
    expect(warning).toContain('move_to: "shop"');
    await expect(d.call('update', { memory_id: 1, project: 'shop' })).rejects.toThrow('move_to');
    await expect(d.call('update', { memory_id: 1, move_to: '*' })).rejects.toThrow(
      'move_to: name one',
    );
    expect(await d.call('update', { memory_id: 1, project: 'demo', tags: [] })).not.toHaveProperty(
      'warning',
    );
  });
});

describe('a project that does not exist', () => {
  beforeEach(async () => {
    for (const project of ['shop', 'blog', 'global']) await d.add('Some text', { project });
  });

  test.each([
    ['hybrid_search', { query: 'text' }],
    ['list', {}],
    ['digest', { topic: 'text' }],
    ['context', {}],
    ['review', {}],
    ['stats', {}],
    ['export', {}],
  ])('is named by %s, with the one that was meant', async (tool, args) => {
    const warning = async (project) => (await d.call(tool, { ...args, project })).warning;
    expect(await warning('Shpo')).toBe('There is no project "shpo". Did you mean "shop"?');
    // The caller's own has no memory yet, and an old name still leads to its project.
    await d.projects('rename', { from: 'shop', to: 'store' });
    for (const known of ['demo', 'shop', 'store', 'global', '*'])
      expect(await warning(known)).toBeUndefined();
  });

  test('and is like none gets a few names', async () => {
    for (const project of ['a1', 'a2', 'a3', 'blog']) await d.add('More text', { project });
    expect((await d.call('list', { project: 'warehouse' })).warning).toMatch(
      /Did you mean "demo" or "blog" or "a1" or "a2" or "a3"\?$/,
    );
  });

  test('is made by move_to, which says so', async () => {
    const move = (move_to) => d.call('update', { memory_id: 1, move_to });
    expect(await move('blgo')).toMatchObject({
      moved: { from: 'shop', to: 'blgo' },
      warning: '"blgo" is a new project. Did you mean "blog"?',
    });
    expect(await move('blog')).not.toHaveProperty('warning');
  });
});

test('an export carries all of it, and a damaged step refuses the file', async () => {
  const shop = w.repository('shop', 'git@example.com:acme/shop');
  await d.save(shop, 'One');
  await d.add('Two', { project: 'old' });
  await d.add('Three');
  await d.projects('merge', { from: 'old', into: 'shop' });
  await d.projects('rename', { from: 'shop', to: 'store' });
  await d.call('update', { memory_id: 3, move_to: 'old' });

  const [other, archive] = [w.device(), await archiveOf(d)];
  const damaged = archive.replace('"name":"store"', '"name":"global"');
  expect((await bring(other, { 'a.json': damaged })).problems).toHaveLength(1);
  expect((await bring(other, { 'a.json': archive })).projects).toEqual(['store', 'demo']);
  expect(await archiveOf(other)).toBe(archive);
  expect(await other.texts(shop)).toEqual(['One', 'Three', 'Two']);
});

test('devices agree after any renames, merges, splits and moves, and no memory is astray', async () => {
  const name = fc.constantFrom('a', 'b', 'c', 'd', 'e');
  const action = fc.constantFrom('rename', 'merge', 'split', 'move', 'save', 'sync');
  const steps = fc.array(fc.tuple(fc.nat(1), action, name, name), { minLength: 20, maxLength: 40 });
  const property = fc.asyncProperty(steps, async (steps) => {
    const world = createWorld();
    const devices = [world.device(), world.device()];
    for (const project of ['a', 'b', 'c']) await devices[0].add('Some text', { project });
    await world.sync();
    for (const [index, action, from, to] of steps) {
      const device = devices[index];
      device.clock.now += 1_000;
      const project = { name: from, id: `${from}-00000${index}`, folder: `/${index}/${from}` };
      const step = {
        rename: () => device.projects('rename', { from, to }),
        merge: () => device.projects('merge', { from, into: to }),
        split: () => device.projects('split', { name: from }),
        move: () => device.call('update', { memory_id: 1, move_to: to }),
        save: () =>
          device.call('create', { content: `Text ${device.store.randomId()}` }, { project }),
        sync: () => device.sync(),
      }[action];
      await step().catch((error) => expect(error.code, error.message).toBe('invalid_input'));
    }
    await world.sync();
    expect(contents(devices[0])).toEqual(contents(devices[1]));
    expect(await devices[0].projects()).toEqual(await devices[1].projects());
    for (const { store } of devices)
      expect(store.integrity.uids().filter((uid) => !store.integrity.isAsLogged(uid))).toEqual([]);
  });
  await fc.assert(property, { numRuns: 20 });
});
