import { describe, expect, test } from 'vitest';
import { kindOf } from '../../../src/lib/model/kind-of';
import { estimateTokens } from '../../../src/lib/features/results/paging';
import { createReplica } from '../../support/replica';

const ids = (list) => list.map(({ id }) => id).sort((a, b) => a - b);

async function withHistory() {
  const r = createReplica();
  await r.add('Sessions live in Redis');
  await r.absorb('Login state moved to Postgres', { supersedes: [1] });
  await r.add('We rejected JWT for sessions: they cannot be revoked');
  await r.add('Sessions expire after 30 days');
  r.models.rule('30 days', '7 days', 'contradiction');
  await r.absorb('Sessions expire after 7 days');
  await r.call('create_todo', { content: 'Index the sessions table' });
  await r.call('create_todo', {
    content: 'Drop old sessions',
    status: 'closed',
    closed_reason: 'complete',
  });
  await r.call('create_issue', { content: 'Sessions leak on logout' });
  await r.add('Mira prefers tabs');
  await r.call('create_todo', { content: 'Buy coffee', priority: 'high' });
  await r.add('Sessions of another project', { project: 'other' });
  await r.call('link', { from_id: 2, to_id: 9 });
  return r;
}

const REJECTED = [
  { id: 1, status: 'replaced', replaced_by: [{ id: 2, preview: 'Login state moved to Postgres' }] },
  { id: 3, status: 'rejected' },
];
const byId = (list) => list.toSorted((a, b) => a.id - b.id);

describe('a digest', () => {
  test('opens with what was discarded, and holds only what is current and on the topic', async () => {
    const r = await withHistory();
    const digest = await r.call('digest', { topic: 'sessions' });
    expect(Object.keys(digest).slice(0, 3)).toEqual(['topic', 'notice', 'rejected']);
    expect(byId(digest.rejected)).toMatchObject(REJECTED);
    expect(ids(digest.memories)).toEqual([2, 3, 4, 5]);
    expect(digest).toMatchObject({
      contradictions: [{ memory_id: 5, match_id: 4, suspected: 'contradiction' }],
      todos: [{ id: 6, source: 'topic_match' }],
      issues: [{ id: 8 }],
      lineage_chains: [{ ids: [1, 2], active_ids: [2] }],
      related_ids: [9],
      truncated: false,
      budget_used: JSON.stringify(digest).length,
    });
    expect((await r.call('digest', { topic: 'kubernetes' })).source_ids).toEqual([]);
  });

  test('takes seeds past the filters, and leaves out what it is told to', async () => {
    const r = await withHistory();
    const args = { include_lineage: false, include_todos: false, include_related_hops: 0 };
    expect(
      await r.call('digest', { topic: 'sessions', tags_any: ['none'], seed_ids: [1, 99], ...args }),
    ).toMatchObject({
      memories: [{ id: 2, source: 'seed' }],
      lineage_chains: [],
      related_edges: [],
      todos: [],
      warnings: [expect.stringContaining('99')],
    });
  });

  test('collapses what the judge calls a duplicate, but never two values', async () => {
    const r = createReplica();
    await r.add('The api listens on port 7010');
    await r.add('On port 7010 the api listens');
    await r.add('The api listens on port 7011');
    r.models.rule('', '', 'duplicate');
    const { memories } = await r.call('digest', { topic: 'api port' });
    expect(memories.map(({ id, duplicates = [] }) => [id, ...duplicates].sort()).sort()).toEqual([
      [1, 2],
      [3],
    ]);
    expect((await r.call('context', { query: 'api port', use_llm: false })).hits).toHaveLength(3);
  });

  test('does not call a merged memory rejected', async () => {
    const r = createReplica();
    await r.add('Deploys need a review');
    await r.add('Deploys happen on Fridays');
    await r.call('merge', { source_id: 1, target_id: 2 });
    expect(await r.call('digest', { topic: 'deploys' })).toMatchObject({
      rejected: [],
      memory_ids: [2],
    });
  });
});

describe('a context', () => {
  test.each([{ query: 'sessions' }, {}])(
    'for %j has the warnings and all open work',
    async (args) => {
      const r = await withHistory();
      const context = await r.call('context', args);
      expect(byId(context.rejected)).toMatchObject(REJECTED);
      expect(ids(context.hits)).toEqual('query' in args ? [2, 3, 4, 5] : [2, 3, 4, 5, 9]);
      expect(context.todos.map(({ id }) => id)).toEqual('query' in args ? [6, 10] : [10, 6]);
      expect(context).toMatchObject({
        digest: null,
        issues: [{ id: 8 }],
        contradictions: [{ match_id: 4 }],
      });
    },
  );

  test('recalls old rejections that are not among its hits, and can show old versions', async () => {
    const r = await withHistory();
    expect(byId((await r.call('context', { limit: 1 })).rejected)).toMatchObject(REJECTED);
    expect((await r.call('context', { query: 'Redis', follow: 'all' })).hits).toMatchObject([
      { id: 1, superseded_by: [2] },
    ]);
  });
});

test('digests and contexts keep to their budget, and say what they left out', async () => {
  const r = await withHistory();
  const entries = Array.from({ length: 60 }, (_, n) => ({
    content: `sessions ${`"語${n}" `.repeat(200)}`,
  }));
  await r.call('create_batch', { entries });
  await r.add('Summary\n'.repeat(3_000), { metadata: { kind: 'digest' } });
  for (const budget_chars of [1_000, 6_000, 1_000_000]) {
    const common = { budget_chars, preview_chars: 2_000 };
    const digest = await r.call('digest', { topic: 'sessions', k: 100, ...common });
    const context = await r.call('context', { query: 'sessions', limit: 100, ...common });
    for (const result of [digest, context]) {
      expect(JSON.stringify(result).length).toBeLessThanOrEqual(budget_chars);
      expect(estimateTokens(result)).toBeLessThanOrEqual(8_000);
      expect(result).toMatchObject({ truncated: true, more: expect.any(String) });
      if (budget_chars > 1_000) expect(ids(result.rejected)).toEqual([1, 3]);
    }
    expect(digest.memories.length).toBeGreaterThan(0);
    expect(context.digest.content.length).toBeLessThanOrEqual(budget_chars / 2);
  }
}, 30_000);

test.each([
  ['GraphQL was rejected as too heavy', true],
  ['Rejected: polling the queue', true],
  ['We tried sharding by tenant, but joins broke', true],
  ['Don’t use moment.js', true],
  ['Wir haben Kafka verworfen', true],
  ['Expired tokens are rejected with a 401', false],
  ['A rejected promise ends the worker', false],
  ['Alte Tokens werden abgelehnt', false],
])('“%s” states a rejection: %s', (content, expected) => {
  expect(kindOf({ content, tags: [], metadata: {} }) === 'rejection').toBe(expected);
});
