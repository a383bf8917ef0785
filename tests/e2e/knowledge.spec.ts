import { expect, test } from '../support/fixtures';
import { MOVED, REDIS } from '../support/story';

test('the real judge finds a duplicate, which is merged, and a digest warns of the past', async ({
  home,
}) => {
  const agent = await home.agent();
  await agent.settle();
  const notes = [
    'The billing worker retries failed jobs three times.',
    'Failed jobs in the billing worker get three retries.',
    'The admin API listens on port 7010.',
    'The admin API listens on port 7011.',
    REDIS,
  ];
  await agent.call('memory_create_batch', { entries: notes.map((content) => ({ content })) });

  const { pairs } = await agent.call('memory_find_duplicates', { min_similarity: 0.8 });
  const pairOf = (id: number) => pairs.find(({ memory_a }) => memory_a.id === id)!;
  expect(pairs).toHaveLength(2);
  expect(pairOf(1)).toMatchObject({ llm_verdict: 'duplicate', suggested_action: 'merge' });
  expect(pairOf(3)).toMatchObject({
    llm_verdict: 'similar',
    llm_reasoning: expect.stringContaining('7010 → 7011'),
  });
  expect((await agent.call('memory_digest', { topic: 'billing retries' })).memories).toMatchObject([
    { duplicates: [expect.any(Number)] },
  ]);
  const { clusters } = await agent.call('memory_clusters', {
    algorithm: 'louvain',
    min_score: 0.8,
  });
  expect(clusters.map(({ memory_ids }) => memory_ids).sort()).toEqual([
    [1, 2],
    [3, 4],
  ]);
  await agent.call('memory_merge', pairOf(1).merge!);
  expect((await agent.call('memory_find_duplicates', { use_llm: false })).pairs).toHaveLength(1);

  await agent.call('memory_absorb', { facts: [MOVED], supersedes: [5] });
  await agent.call('memory_create_todo', { content: 'Add an index to the sessions table.' });
  expect(await agent.call('memory_digest', { topic: 'session storage' })).toMatchObject({
    rejected: [{ id: 5, status: 'replaced', replaced_by: [{ id: 6 }] }],
    memory_ids: [6],
    todos: [{ id: 7 }],
  });

  // Left alone, the engine pairs the newcomers by itself.
  await expect
    .poll(async () => (await agent.call('memory_verify_integrity', {})).audit.memories_to_pair, {
      intervals: [4_500],
      timeout: 20_000,
    })
    .toBe(0);
});
