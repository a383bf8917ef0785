import { describe, expect, test } from 'vitest';
import { git } from '../../support/git';
import { archiveOf, bring } from '../../support/transfer';
import { agentIn, createWorkspace } from '../../support/workspace';

const [REDIS, POSTGRES] = ['Sessions are stored in Redis', 'Sessions are now stored in Postgres'];
const [BOTH, NEWER] = [[1, 2], [2]];
type Agent = ReturnType<typeof agentIn>;

const current = async (agent: Agent) =>
  (await agent.call('list')).memories.map(({ id }) => id).sort();
const replace = (agent: Agent, id = 1, fact = POSTGRES) =>
  agent.call('absorb', { facts: [fact], supersedes: [{ id }] });

async function start() {
  const w = createWorkspace({ 'store.py': 'STORE = "redis"\n', 'other.py': 'x = 1\n' });
  await w.note(REDIS);
  return w;
}

/** The note is written before or after the branch's first commit. Main moves on meanwhile. */
async function experiment(when: 'before' | 'after', mainMoves = true) {
  const w = await start();
  w.git('checkout', '-b', 'try/postgres');
  if (when === 'before') await replace(w);
  w.commit({ 'store.py': 'STORE = "pg"\n' });
  if (when === 'after') await replace(w);
  w.commit({ 'store.py': 'STORE = "postgres"\n', 'schema.sql': 'create table sessions ();\n' });
  w.git('checkout', 'main');
  if (mainMoves) w.commit({ 'other.py': 'x = 2\n' });
  return w;
}

const WAYS = {
  merge: (w: Agent) => w.git('merge', '--no-ff', '--no-edit', 'try/postgres'),
  rebase(w: Agent) {
    w.git('rebase', 'main', 'try/postgres');
    w.git('checkout', 'main');
    w.git('merge', '--ff-only', 'try/postgres');
  },
  squash(w: Agent) {
    w.git('merge', '--squash', 'try/postgres');
    w.commit();
  },
  'cherry-pick': (w: Agent) => w.git('cherry-pick', 'main..try/postgres'),
};

test('what a branch retires is retired there alone, and what it learnt is seen everywhere', async () => {
  const w = await start();
  w.device.models.rule('Redis', 'Postgres', 'update');
  w.git('checkout', '-b', 'try/postgres');
  const { decisions } = await w.call('absorb', { facts: [POSTGRES] });
  expect(decisions[0].action).toBe('superseded');
  expect(await current(w)).toEqual(NEWER);
  expect(await w.get(1)).toMatchObject({ superseded_by: [2] });

  w.git('checkout', 'main');
  const { results } = await w.call('hybrid_search', { query: 'sessions stored Redis' });
  expect(results.map(({ memory }) => memory)).toMatchObject([
    { id: 1, replaced_on_branch: [{ id: 2, branch: 'try/postgres' }] },
    { id: 2, branch: 'try/postgres' },
  ]);
  expect((await w.call('get', { memory_id: 1 })).memory).not.toHaveProperty('superseded_by');
  expect((await w.call('get', { memory_id: 1 })).memory.id).toBe(1);
  expect((await w.call('context')).rejected).toEqual([]);
  expect((await w.call('context')).hits.find(({ id }) => id === 2).branch).toBe('try/postgres');
  expect((await w.call('list', { as_of: '2099-01-01' })).count).toBe(2);
  expect((await w.call('stats')).total_memories).toBe(2);
  const { text } = await w.call('hook_briefing');
  expect(text).toContain(`${POSTGRES} [from the branch try/postgres]`);
  expect(text).not.toContain('no longer true');
  expect((await w.call('verify_integrity')).status).toBe('ok');

  w.git('checkout', 'try/postgres');
  expect(await current(w)).toEqual(NEWER);
});

test('a statement that a branch outdates stands elsewhere, also when it was the last one left', async () => {
  const w = createWorkspace();
  const [first, second] = ['Carts are kept in Redis.', 'Carts expire after an hour.'];
  const outdate = (text: string, fact: string) =>
    w.call('absorb', { facts: [fact], supersedes: [{ id: 1, text }] });
  await w.note(`${first} ${second}`);
  w.git('checkout', '-b', 'dynamo');
  await outdate(first, 'Carts moved to DynamoDB.');
  expect((await w.get(1)).outdated).toEqual([{ text: first, replaced_by: 2 }]);
  w.git('checkout', 'main');
  expect((await w.get(1)).outdated).toBeUndefined();

  await outdate(second, 'Carts no longer expire.');
  expect(await current(w)).toEqual([1, 2, 3]);
  expect((await w.get(1)).outdated).toEqual([{ text: second, replaced_by: 3 }]);
  w.git('checkout', 'dynamo');
  expect(await current(w)).toEqual([2, 3]);
});

describe.each(['before', 'after'] as const)('a note from %s the first commit', (when) => {
  test.each(Object.keys(WAYS))('lands by %s, though the branch is deleted unseen', async (way) => {
    const w = await experiment(when);
    WAYS[way](w);
    w.git('branch', '-D', 'try/postgres');
    expect(await current(w)).toEqual(NEWER);
    expect(await w.get(2)).not.toHaveProperty('branch');
    // That is on record, for callers outside the checkout too.
    expect(await w.device.listed({ project: 'shop' })).toEqual(NEWER);
  });

  test('does not land while main moves on, or merges into the branch', async () => {
    const w = await experiment(when);
    expect(await current(w)).toEqual(BOTH);
    w.git('checkout', 'try/postgres');
    w.git('merge', '--no-edit', 'main');
    expect(await current(w)).toEqual(NEWER);
    w.git('checkout', 'main');
    expect(await current(w)).toEqual(BOTH);
    WAYS.squash(w);
    expect(await current(w)).toEqual(NEWER);
  });

  test('stays beside the older one if its branch is deleted, and comes first', async () => {
    const w = await experiment(when);
    w.git('branch', '-D', 'try/postgres');
    const { results } = await w.call('hybrid_search', { query: 'sessions stored Redis' });
    expect(results.map(({ memory }) => memory.id)).toEqual([2, 1]);

    // Other work under the same name is not its work.
    w.git('checkout', '-b', 'try/postgres');
    w.commit({ 'other.py': 'x = 3\n' });
    expect(await current(w)).toEqual(BOTH);
    w.git('checkout', 'main');
    WAYS.merge(w);
    expect(await current(w)).toEqual(BOTH);
  });
});

test('a fast-forward lands a branch, but a branch that only follows main has no work', async () => {
  const w = await experiment('before', false);
  w.git('merge', '--ff-only', 'try/postgres');
  expect(await current(w)).toEqual(NEWER);

  w.git('checkout', '-b', 'idea');
  await replace(w, 2, 'Sessions are kept in cookies');
  w.git('checkout', 'main');
  w.commit({ 'other.py': 'x = 5\n' });
  w.git('rebase', 'main', 'idea');
  expect(await current(w)).toEqual([3]);
  w.git('checkout', 'main');
  expect(await current(w)).toEqual([2, 3]);
});

test('work that was reset away does not land with what follows it', async () => {
  const w = await experiment('after');
  w.git('checkout', 'try/postgres');
  w.git('reset', '--hard', 'main');
  w.commit({ 'other.py': 'x = 3\n' });
  w.git('checkout', 'main');
  WAYS.squash(w);
  expect(await current(w)).toEqual(BOTH);
});

test('a branch on a branch sees its retirements, and does not land with it', async () => {
  const w = await experiment('after');
  w.git('checkout', '-b', 'stacked', 'try/postgres');
  expect(await current(w)).toEqual(NEWER);
  await replace(w, 2, 'Sessions are kept in cookies');
  w.git('checkout', 'main');
  WAYS.merge(w);
  expect(await current(w)).toEqual([2, 3]);
});

test('two worktrees read at once, and a squash is told after all traces are removed', async () => {
  const w = await start();
  w.git('worktree', 'add', '-b', 'try/postgres', w.world.at('second'));
  const other = agentIn(w.device, w.world.at('second'));
  await replace(other);
  // Notes of one second share a record of their work, and these two must not.
  await new Promise((resolve) => setTimeout(resolve, 1_000));
  await replace(other, 2, 'Sessions are in Postgres 16');
  const found = async (agent: Agent) =>
    (await agent.call('hybrid_search', { query: 'sessions' })).results
      .map(({ memory }) => memory.id)
      .sort();
  expect(await Promise.all([w, other, w, other].map(found))).toEqual([[1, 3], [3], [1, 3], [3]]);

  other.commit({ 'store.py': 'STORE = "postgres"\n' });
  await current(other);
  WAYS.squash(w);
  w.git('worktree', 'remove', other.folder);
  w.git('branch', '-D', 'try/postgres');
  expect(await current(w)).toEqual([3]);
});

test('a fast-forward is told though its worktree and branch went before the next call', async () => {
  const w = await start();
  w.git('worktree', 'add', '-b', 'try/postgres', w.world.at('second'));
  const other = agentIn(w.device, w.world.at('second'));
  await replace(other);
  other.commit({ 'store.py': 'STORE = "postgres"\n' });
  w.git('merge', '--ff-only', 'try/postgres');
  w.git('worktree', 'remove', other.folder);
  w.git('branch', '-d', 'try/postgres');
  expect(await current(w)).toEqual(NEWER);
});

test('a detached head is a branch without a name', async () => {
  const w = await start();
  w.git('checkout', '--detach');
  await replace(w);
  expect(await current(w)).toEqual(NEWER);
  w.commit({ 'store.py': 'STORE = "postgres"\n' });
  expect(await current(w)).toEqual(NEWER);
  const commit = w.git('rev-parse', 'HEAD');
  w.git('checkout', 'main');
  expect(await current(w)).toEqual(BOTH);
  expect((await w.get(2)).branch).toMatch(/^detached at [0-9a-f]{7}$/);
  w.git('merge', commit);
  expect(await current(w)).toEqual(NEWER);
});

test('another device learns of the landing from its own clone, or from the log', async () => {
  const w = await experiment('before');
  const [second, third, imported] = [w.world.device(), w.world.device(), w.world.device()];
  await w.world.sync();
  await bring(imported, { 'memora-export.json': await archiveOf(w.device) });
  expect(await imported.listed({ project: 'shop' })).toEqual(BOTH);
  WAYS.merge(w);
  w.git('branch', '-D', 'try/postgres');
  w.git('clone', w.folder, w.world.at('clone'));
  git(w.world.at('clone'), 'remote', 'set-url', 'origin', w.git('remote', 'get-url', 'origin'));

  expect(await third.listed({ project: 'shop' })).toEqual(BOTH);
  expect(await current(agentIn(second, w.world.at('clone')))).toEqual(NEWER);
  await w.world.sync();
  expect(await third.listed({ project: 'shop' })).toEqual(NEWER);
});

test.each([
  ['update', { memory_id: 2, confirm: true }],
  ['absorb', { facts: [POSTGRES] }],
])('on the default branch, %s can say that a branch’s note holds', async (tool, args) => {
  const w = await experiment('after');
  await w.call(tool, args);
  expect(await current(w)).toEqual(NEWER);
});

test('the default branch retires for all, and an undo on a branch holds everywhere', async () => {
  const w = await start();
  w.git('branch', 'old');
  await replace(w);
  w.git('checkout', 'old');
  expect(await current(w)).toEqual(NEWER);
  const { decisions } = await replace(w, 2, 'Sessions are kept in cookies');
  await w.call('review', { undo: decisions[0].decision_id });
  w.git('checkout', 'main');
  expect(await w.get(2)).not.toHaveProperty('replaced_on_branch');
  expect(await current(w)).toEqual([2, 3]);
});

test('origin names the default branch, and without one there are no branches', async () => {
  const w = await start();
  w.git('branch', '-m', 'production');
  w.git('checkout', '-b', 'x');
  await replace(w);
  expect(await w.get(2)).not.toHaveProperty('branch');

  w.git('update-ref', 'refs/remotes/origin/production', 'production');
  w.git('symbolic-ref', 'refs/remotes/origin/HEAD', 'refs/remotes/origin/production');
  await replace(w, 2, 'Sessions are kept in cookies');
  w.commit({ 'store.py': 'STORE = "cookies"\n' });
  expect((await w.get(3)).branch).toBe('x');
  w.git('update-ref', 'refs/remotes/origin/production', 'x');
  expect(await w.get(3)).not.toHaveProperty('branch');
});
