import { describe, expect, test, vi } from 'vitest';
import { estimateTokens } from '../../../src/lib/features/results/paging';
import { IdleWork } from '../../../src/lib/runtime/engine/idle-work';
import { ANY } from '../../../src/lib/store/queries/conditions';
import { BY_NUMBER } from '../../../src/lib/store/queries/orders';
import { createReplica } from '../../support/replica';

type Replica = ReturnType<typeof createReplica>;

const pairsOf = async (r: Replica, args = {}) =>
  (await r.call('find_duplicates', { use_llm: false, ...args })).pairs.map(
    ({ memory_a, memory_b }) => [memory_a.id, memory_b.id],
  );

describe('finding duplicates', () => {
  test('honours both bounds, and looks only at what the project sees', async () => {
    const r = createReplica();
    await r.add('alpha beta gamma delta');
    await r.add('Alpha beta gamma delta.');
    await r.add('red green blue yellow');
    await r.add('red green blue purple');
    await r.add('red green blue yellow', { project: 'other' });
    await r.call('create_section', { content: 'alpha beta gamma delta' });
    expect(await pairsOf(r, { min_similarity: 1 })).toEqual([[1, 2]]);
    expect(await pairsOf(r, { min_similarity: 0.7, max_similarity: 0.8 })).toEqual([[3, 4]]);
    expect(await pairsOf(r, { project: '*' })).toEqual([[1, 2]]);
    expect(await r.call('find_duplicates', { min_similarity: 0.7, limit: 1 })).toMatchObject({
      total_candidates: 2,
      affected_node_count: 4,
      analyzed: 1,
      next_offset: 1,
    });
    await expect(pairsOf(r, { max_similarity: 0.5 })).rejects.toThrow('min_similarity: is above');
  });

  test('follows edits, the trash and verdicts', async () => {
    const r = createReplica();
    await r.add('alpha beta gamma');
    expect(await pairsOf(r)).toEqual([]);
    await r.call('delete', { memory_id: 1 });
    await r.add('alpha beta gamma');
    expect(await pairsOf(r)).toEqual([]);
    await r.call('restore', { memory_id: 1 });
    expect(await pairsOf(r)).toEqual([[1, 2]]);
    await r.call('update', { memory_id: 1, content: 'something else' });
    expect(await pairsOf(r)).toEqual([]);
    await r.call('update', { memory_id: 1, content: 'gamma beta alpha' });
    expect(await pairsOf(r)).toEqual([[1, 2]]);
    const ruling = await r.call('review', { memory_id: 2, match_id: 1, verdict: 'related' });
    expect(await pairsOf(r)).toEqual([]);
    await r.call('review', { undo: ruling.decision_id });
    expect(await pairsOf(r)).toEqual([[1, 2]]);
  });

  test('pairs in idle time, apart from pending, and keeps the pairs over a restart', async () => {
    const r = createReplica();
    await r.call('create_batch', { entries: [{ content: 'one two' }, { content: 'two one' }] });
    await r.memora.catchUp();
    expect((await r.call('stats')).pending).toBe(0);
    vi.useFakeTimers();
    new IdleWork(r.memora, () => true).start();
    vi.advanceTimersByTime(5_000);
    const justAfterACall = r.store.pairs.backlog;
    r.clock.now += 5_000;
    vi.runAllTimers();
    vi.useRealTimers();
    expect(justAfterACall).toBe(2);

    const restarted = createReplica({ handle: r.handle });
    expect(restarted.store.pairs.backlog).toBe(0);
    expect(await pairsOf(restarted)).toEqual([[1, 2]]);
    restarted.models.chosenEmbedder = 'another';
    await restarted.memora.catchUp();
    expect(restarted.store.pairs.backlog).toBe(2);
  });

  test.each([
    [
      'Jobs are retried 3 times',
      'duplicate',
      'duplicate',
      'merge',
      '#2 says nothing that #1 lacks',
    ],
    ['The jobs are retried 5 times', 'duplicate', 'similar', 'review', '3 → 5'],
    [
      'The jobs are retried 5 times',
      'contradiction',
      'similar',
      'review',
      'may conflict: retried 3 → 5',
    ],
    ['The mails are retried 3 times', 'related', 'similar', 'keep_both', 'jobs → mails'],
    ['The mails are retried 3 times', 'new', 'different', 'keep_both', 'jobs → mails'],
  ] as const)('%s, judged %s, is %s', async (text, label, llm_verdict, suggested_action, why) => {
    const r = createReplica();
    await r.add('The jobs are retried 3 times');
    await r.add(text);
    r.models.rule('', '', label);
    expect((await r.call('find_duplicates', { min_similarity: 0.5 })).pairs).toMatchObject([
      { llm_verdict, suggested_action, llm_reasoning: expect.stringContaining(why) },
    ]);
  });

  test('suggests keeping the text that says more', async () => {
    const r = createReplica();
    await r.add('Jobs are retried');
    await r.add('Jobs are retried 3 times');
    r.models.rule('3 times', 'Jobs', 'duplicate');
    const [pair] = (await r.call('find_duplicates', { min_similarity: 0.5 })).pairs;
    expect((await r.call('merge', pair.merge)).updated_memory).toMatchObject({
      id: 2,
      content: 'Jobs are retried 3 times',
    });
  });

  test('says what is missing without the models, and pages a long answer', async () => {
    const r = createReplica();
    const entries = Array.from({ length: 60 }, () => ({ content: 'word '.repeat(50) }));
    await r.call('create_batch', { entries });
    r.models.available = false;
    expect(await r.call('find_duplicates')).toMatchObject({
      pairs: [],
      llm_available: false,
      warning: expect.stringContaining('60 memories have not been compared'),
    });
    r.models.available = true;
    const result = await r.call('find_duplicates', { limit: 1000 });
    expect(result).toMatchObject({ affected_node_count: 60, next_offset: result.pairs.length });
    expect(estimateTokens(result.pairs)).toBeLessThan(8_050);
  });
});

describe('merging', () => {
  async function withLinks() {
    const r = createReplica();
    await r.add('Target text', { tags: ['a'], metadata: { k: 1, section: 'one' } });
    await r.add('Source text', {
      tags: ['a', 'b'],
      metadata: { k: 2, j: 3, hierarchy: ['x', 'y'] },
    });
    for (const text of ['Spec', 'Caller', 'Ancestor']) await r.add(text);
    await r.call('link', { from_id: 2, to_id: 3, edge_type: 'implements' });
    await r.call('link', { from_id: 4, to_id: 2, bidirectional: false });
    await r.call('link', { from_id: 2, to_id: 5, edge_type: 'supersedes' });
    r.models.rule('Source', 'Rival', 'contradiction');
    await r.absorb('Rival of the source');
    return r;
  }
  const stateOf = (r: Replica) => ({
    links: r.db.all('SELECT * FROM links'),
    doubts: r.db.all('SELECT * FROM doubts'),
    memories: r.store.present
      .select(ANY, { order: BY_NUMBER })
      .map((memory) => ({ ...memory, updatedAt: null })),
  });

  test.each([
    ['append', 'Target text\n\n---\n\nSource text'],
    ['prepend', 'Source text\n\n---\n\nTarget text'],
    ['replace', 'Source text'],
    ['keep', 'Target text'],
  ])(
    '%s moves the links, keeps the source in history, and is undone',
    async (merge_strategy, content) => {
      const r = await withLinks();
      const before = stateOf(r);
      const result = await r.call('merge', { source_id: 2, target_id: 1, merge_strategy });
      expect(result.updated_memory).toMatchObject({
        content,
        tags: ['a', 'b'],
        contradicted_by: [{ id: 6 }],
      });
      expect(result.updated_memory.metadata).toEqual({
        k: 1,
        j: 3,
        section: 'one',
        hierarchy: { path: ['one'] },
        merged_from: 2,
      });
      expect(result.updated_memory.related).toContainEqual({
        id: 3,
        score: 1,
        edge_type: 'implements',
      });
      expect((await r.call('related', { memory_id: 4 })).related).toEqual([
        { id: 1, score: 1, edge_type: 'references' },
      ]);
      expect((await r.call('review')).items).toMatchObject([{ memory_id: 6, match_id: 1 }]);
      expect(await r.listed()).toEqual([1, 3, 4, 6]);
      const { history } = (await r.call('get', { memory_id: 1, follow: 'full_history' })).memory;
      expect(history.map(({ id }) => id)).toEqual([5, 2, 1]);

      await r.call('review', { undo: result.decision_id });
      expect(stateOf(r)).toEqual(before);
    },
  );

  test('an undo leaves a later edit alone, and says so', async () => {
    const r = await withLinks();
    const { decision_id } = await r.call('merge', { source_id: 2, target_id: 1 });
    await r.call('update', { memory_id: 1, content: 'Rewritten' });
    expect(await r.call('review', { undo: decision_id })).toMatchObject({
      current: [{ preview: 'Rewritten' }, { preview: 'Source text' }],
      warning: expect.stringContaining('edited after the merge'),
    });
  });

  test('refuses what would lose or hide a text', async () => {
    const r = await withLinks();
    const long = await r.add('x'.repeat(49_999));
    const foreign = await r.add('Elsewhere', { project: 'other' });
    for (const [source_id, target_id, message] of [
      [1, 1, 'must be another memory'],
      [1, 5, 'The current one is #2'],
      [1, 99, 'there is no memory #99'],
      [1, long, 'over 50000 characters'],
      [1, foreign, 'belongs to project'],
    ] as const) {
      await expect(r.call('merge', { source_id, target_id })).rejects.toThrow(message);
    }
  });
});

test('the timeline shows a merge as one event, with its undo', async () => {
  const r = createReplica();
  await r.add('First');
  await r.add('Second');
  const { decision_id } = await r.call('merge', { source_id: 2, target_id: 1 });
  const { events } = await r.call('', { limit: 1 }, { tool: 'app_timeline', caller: 'person' });
  expect(events).toMatchObject([
    { action: 'merged', undo: { args: { decisions: [decision_id] } } },
  ]);
});
