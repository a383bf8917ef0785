/** Queries that are each answered by one stored text, asked over all the texts in one project. */
import { randomUUID } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { Agent } from '../home';
import { ask, awaitReranker, percentages, storeAll } from './retrieval';

interface Row {
  query: string;
  stored: string;
  kind?: string;
}

function readRows<T>(path: string): T[] {
  return readFileSync(path, 'utf8')
    .split('\n')
    .filter((line) => line.trim())
    .map((line) => JSON.parse(line) as T);
}

/** `recall-X.jsonl` is searched among the stored texts of `absorb-X.jsonl` too, if that is beside it. */
export async function evaluateRecall(
  agent: Agent,
  path: string,
  { rerank }: { rerank: boolean },
): Promise<Record<string, number>> {
  const rows = readRows<Row>(path);
  const pairs = join(dirname(path), basename(path).replace(/^recall-/, 'absorb-'));
  const others = existsSync(pairs) ? readRows<Pick<Row, 'stored'>>(pairs) : [];
  const texts = [...new Set([...others, ...rows].map(({ stored }) => stored))];
  const project = `recall-${randomUUID()}`;
  const ids = await storeAll(agent, project, texts);
  if (rerank) await awaitReranker(agent);

  const places: { group?: string; place: number }[] = [];
  for (const { query, stored, kind } of rows) {
    const hits = await ask(agent, { query, project, limit: 5, rerank });
    places.push({ group: kind, place: hits.indexOf(ids[texts.indexOf(stored)]!) });
  }
  return {
    queries: rows.length,
    memories: texts.length,
    ...percentages(
      'first',
      places.map(({ place }) => ({ value: Number(place === 0) })),
    ),
    ...percentages(
      'top five',
      places.map(({ group, place }) => ({ group, value: Number(place >= 0) })),
    ),
  };
}
