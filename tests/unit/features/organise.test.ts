import { expect, test } from 'vitest';
import { estimateTokens } from '../../../src/lib/features/results/paging';
import { createReplica } from '../../support/replica';

const DAY = 86_400_000;

test('tags are counted, nested and checked against a given list', async () => {
  const r = createReplica();
  await r.add('One', { tags: ['db.pg', 'misc'] });
  await r.add('Two', { tags: ['db.pg', 'db/redis', 'dbx'] });
  await r.add('Foreign', { tags: ['hidden'], project: 'other' });
  expect(await r.call('tags')).toEqual({
    in_use: { 'db.pg': 2, 'db/redis': 1, dbx: 1, misc: 1 },
  });
  expect((await r.call('tag_hierarchy')).hierarchy[0]).toMatchObject({
    name: 'db',
    count: 2,
    children: [{ path: ['db', 'pg'], tags: ['db.pg'] }, { name: 'redis' }],
  });
  expect(await r.call('validate_tags')).toMatchObject({ invalid_count: 0, invalid: [] });
  expect(await r.call('validate_tags', { allowed: ['db.*', 'db/*', 'misc'] })).toMatchObject({
    invalid_count: 1,
    invalid: [{ id: 2, invalid_tags: ['dbx'] }],
  });
});

test('backfilling adds typed tags, and a dry run writes nothing', async () => {
  const r = createReplica();
  await r.add('Old todo', { metadata: { type: 'todo' }, tags: ['x'] });
  await r.add('A note');
  const changes = [{ id: 1, old_tags: ['x'], new_tags: ['x', 'todos'] }];
  expect(await r.call('backfill_tags')).toEqual({
    processed: 2,
    changed: 1,
    changes,
    dry_run: true,
  });
  expect((await r.call('backfill_tags', { dry_run: false })).changes).toEqual(changes);
  expect((await r.call('backfill_tags')).changed).toBe(0);
});

test('the hierarchy holds current memories, and create suggests a place in it', async () => {
  const r = createReplica();
  await r.add('Sessions live in Redis', {
    metadata: { hierarchy: ['backend', 'auth'] },
    tags: ['db'],
  });
  await r.add('Gone', { metadata: { section: 'old' } });
  await r.absorb('No section', { supersedes: [2] });
  expect(await r.call('hierarchy')).toMatchObject({
    count: 1,
    hierarchy: [{ name: 'backend', count: 1, memories: [], children: [{ memories: [{ id: 1 }] }] }],
  });
  expect(
    (await r.call('hierarchy', { include_root: true, compact: false })).hierarchy,
  ).toMatchObject({
    count: 2,
    memories: [{ content: 'No section', hierarchy_path: [] }],
  });

  expect(await r.call('create', { content: 'Sessions live in memory' })).toMatchObject({
    memory: { metadata: null, tags: [] },
    suggestions: { tags: ['db'], hierarchy: [['backend', 'auth']] },
  });
  expect(
    await r.call('create', { content: 'Tokens', metadata: { section: 'Auth' } }),
  ).toMatchObject({
    warnings: { new_hierarchy_path: expect.stringContaining('Auth') },
    existing_similar_paths: [['backend', 'auth']],
  });
});

test('trees and tag lists are paged, and the pages add up', async () => {
  const r = createReplica();
  const entries = Array.from({ length: 150 }, (_, n) => ({
    content: `Note ${n}`,
    tags: [`${'語'.repeat(60)}.${n}`],
    metadata: { section: `section ${n % 7}` },
  }));
  await r.call('create_batch', { entries });
  for (const tool of ['hierarchy', 'tag_hierarchy', 'tags']) {
    const counts: number[] = [];
    for (let offset = 0; offset !== undefined;) {
      const result = await r.call(tool, { offset });
      expect(estimateTokens(result)).toBeLessThan(8_050);
      counts.push(result.count ?? Object.keys(result.in_use).length);
      offset = result.next_offset;
    }
    expect(counts.length).toBeGreaterThan(1);
    expect(counts.reduce((a, b) => a + b)).toBe(150);
  }
  const stats = await r.call('stats');
  expect(estimateTokens(stats)).toBeLessThan(8_000);
  expect(stats.more).toContain('memora call stats');
}, 30_000);

test('a boost changes the order by importance', async () => {
  const r = createReplica();
  await r.add('First');
  await r.add('Second');
  expect(await r.call('boost', { memory_id: 1 })).toMatchObject({
    boosted_by: 0.5,
    memory: { importance: 1.5 },
  });
  expect((await r.call('list', { sort_by_importance: true })).memories[0].id).toBe(1);
  expect((await r.call('boost', { memory_id: 1, boost_amount: -9 })).boosted_by).toBe(-1.5);
});

test('a batch delete counts what it deleted, and refuses a document whole', async () => {
  const r = createReplica();
  await r.add('Old');
  await r.absorb('New', { supersedes: [1] });
  const { root_id } = await r.call('store_document', { document_key: 'a', content: '# A\n\nText' });
  await expect(r.call('delete_batch', { ids: [2, root_id] })).rejects.toMatchObject({
    code: 'protected_fragment',
  });
  expect(await r.call('delete_batch', { ids: [2, 2, 99] })).toEqual({
    deleted: 1,
    deleted_ids: [2],
    not_found: [99],
    current_again: [1],
  });
});

test('one link joins two components, and Louvain parts them again', async () => {
  const r = createReplica();
  for (const word of ['one', 'two', 'three'])
    await r.add(`red green blue ${word}`, { tags: ['colour', word] });
  for (const word of ['four', 'five', 'six']) await r.add(`cat dog bird ${word}`);
  await r.add('alone');
  const groups = async (args = {}) =>
    (await r.call('clusters', args)).clusters.map(({ memory_ids }) => memory_ids.join('')).sort();
  expect((await r.call('clusters')).clusters[0]).toMatchObject({
    size: 3,
    common_tags: ['colour'],
  });
  expect(await groups({ min_score: 0.9, algorithm: 'louvain' })).toEqual([]);
  await r.call('link', { from_id: 1, to_id: 4 });
  expect(await groups()).toEqual(['123456']);
  expect(await groups({ algorithm: 'louvain', min_cluster_size: 1 })).toEqual(['123', '456', '7']);
});

test('insights count the period, stale work and duplicates', async () => {
  const r = createReplica();
  await r.call('create_todo', { content: 'Long forgotten' });
  r.clock.now += 20 * DAY;
  await r.call('create_todo', { content: 'Urgent', priority: 'high' });
  await r.add('same words here');
  await r.add('here same words');
  expect(await r.call('insights')).toMatchObject({
    activity_summary: {
      total_created: 3,
      by_type: { knowledge: 2, todo: 1 },
      by_tag: { todos: 1 },
    },
    open_items: {
      todos: {
        count: 2,
        stale_count: 1,
        items: [
          { id: 2, stale: false },
          { id: 1, stale: true },
        ],
      },
    },
    consolidation_candidates: { count: 1, pairs: [{ memory_a_id: 3, memory_b_id: 4 }] },
  });
  await expect(r.call('insights', { period: 'lately' })).rejects.toThrow('period:');
});

test('events come from tagged writes, and are the same on another replica', async () => {
  const r = createReplica();
  await r.add('Untagged at first');
  await r.add('Shared', { tags: ['shared-cache'] });
  r.clock.now += DAY;
  await r.call('update', { memory_id: 1, content: 'Now shared', tags: ['shared-cache', 'x'] });
  const { events } = await r.call('events_poll');
  expect(events).toMatchObject([{ memory_id: 1, consumed: false }, { memory_id: 2 }]);
  expect((await r.call('events_poll', { tags_filter: ['x'] })).count).toBe(1);
  expect((await r.call('events_poll', { since_timestamp: '2026-03-02' })).count).toBe(1);
  expect(await r.call('events_clear', { event_ids: [events[0].id, 5] })).toEqual({ cleared: 1 });

  const other = createReplica();
  other.store.log.receive([...r.store.log.batchesAfter({})]);
  expect((await other.call('events_poll')).events).toEqual([events[1]]);
  expect((await other.call('events_poll', { unconsumed_only: false })).count).toBe(2);
});

test('detecting supersessions chains what is sure, asks about the rest, and can be undone', async () => {
  const r = createReplica();
  for (const version of [14, 15, 16]) await r.add(`The database runs Postgres ${version}`);
  await r.add('Deploys happen every Friday');
  await r.add('Deploys happen every Monday');
  r.models.rule('Postgres', 'Postgres', 'update');
  r.models.rule('Friday', 'Monday', 'update', 0.8);
  expect(await r.call('detect_supersessions')).toMatchObject({
    supersessions_detected: 4,
    supersessions_created: 0,
  });
  expect(await r.listed()).toHaveLength(5);

  const { results, supersessions_created } = await r.call('detect_supersessions', {
    dry_run: false,
  });
  expect(supersessions_created).toBe(2);
  expect(await r.listed()).toEqual([3, 4, 5]);
  expect((await r.call('review')).items).toMatchObject([{ memory_id: 5, match_id: 4 }]);
  await r.call('review', { undo: results[0].decision_id });
  expect(await r.listed()).toEqual([1, 3, 4, 5]);

  r.models.available = false;
  await expect(r.call('detect_supersessions')).rejects.toMatchObject({ code: 'llm_unavailable' });
});

test('the check finds damage, and the rebuilds mend theirs and keep links', async () => {
  const r = createReplica();
  await r.add('Old text');
  await r.absorb('New text', { supersedes: [1] });
  await r.add('Another text');
  expect((await r.call('verify_integrity')).status).toBe('ok');

  r.db.run(`UPDATE vectors SET data = x'00'`);
  expect((await r.call('verify_integrity')).remediation).toContain('memory_rebuild_embeddings');
  expect(await r.call('rebuild_embeddings')).toEqual({ updated: 3, pending: 0 });
  expect(await r.call('rebuild_crossrefs')).toEqual({ updated: 2 });
  expect((await r.call('semantic_search', { query: 'new' })).results[0].memory.id).toBe(2);
  expect((await r.call('verify_integrity')).status).toBe('ok');

  r.db.run('DELETE FROM lineage');
  expect(await r.call('verify_integrity')).toMatchObject({
    status: 'damaged',
    audit: { memories_unlike_log: 2 },
  });
});
