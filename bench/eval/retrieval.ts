/** What the recall and LoCoMo evaluations share. */
import { setTimeout as sleep } from 'node:timers/promises';
import { LIMITS } from '../../src/lib/shared/limits';
import type { Agent } from '../home';

const DOWNLOAD_MS = 20 * 60_000;

/** Stores the texts in order, waits until they are embedded, and gives their ids. */
export async function storeAll(agent: Agent, project: string, texts: string[]): Promise<number[]> {
  const ids: number[] = [];
  for (let start = 0; start < texts.length; start += LIMITS.entriesPerBatch) {
    const entries = texts
      .slice(start, start + LIMITS.entriesPerBatch)
      .map((content) => ({ content }));
    const { memories } = await agent.call('memory_create_batch', { project, entries });
    ids.push(...memories.map(({ id }) => id));
  }
  await agent.settle();
  return ids;
}

/** The reranker is downloaded on first use. */
export async function awaitReranker(agent: Agent): Promise<void> {
  for (const deadline = Date.now() + DOWNLOAD_MS; ; await sleep(500)) {
    const { warning } = await agent.call('memory_hybrid_search', { query: 'ready', rerank: true });
    if (!warning?.includes('Not reranked')) return;
    if (Date.now() > deadline) throw new Error(warning);
  }
}

/** The ids of the hits. A search that fell back to less than was asked for measures nothing. */
export async function ask(
  agent: Agent,
  search: { query: string; project: string; limit: number; rerank: boolean },
): Promise<number[]> {
  const { results, warning } = await agent.call('memory_hybrid_search', search);
  if (warning) throw new Error(`The search for "${search.query}" was degraded. ${warning}`);
  return results.map(({ memory }) => memory.id);
}

/** The mean in per cent, under `name`, and that of each group under `name, group`. */
export function percentages(
  name: string,
  outcomes: { group?: string; value: number }[],
): Record<string, number> {
  const mean = (some: typeof outcomes): number =>
    Math.round((1_000 * some.reduce((sum, { value }) => sum + value, 0)) / some.length) / 10;
  const figures = { [name]: mean(outcomes) };
  for (const group of new Set(outcomes.flatMap((outcome) => outcome.group ?? []).sort()))
    figures[`${name}, ${group}`] = mean(outcomes.filter((outcome) => outcome.group === group));
  return figures;
}
