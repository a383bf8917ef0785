import { expect } from '@playwright/test';
import type { Agent } from '../../bench/home';

export const REDIS = 'Sessions are stored in Redis';
export const MOVED = 'We moved session storage from Redis to Postgres';

export async function expectRecall(agent: Agent) {
  const { results, warning } = await agent.call('memory_hybrid_search', {
    query: 'where do we keep sessions',
  });
  expect(warning).toBeUndefined();
  expect(results.map(({ memory }) => memory.content_preview)).toEqual([MOVED]);
  const { memory } = await agent.call('memory_get', {
    memory_id: results[0]!.memory.id,
    follow: 'full_history',
  });
  expect(memory.history!.map(({ content }) => content)).toEqual([REDIS, MOVED]);
}
