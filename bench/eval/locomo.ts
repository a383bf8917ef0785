/** LoCoMo (Maharana et al., ACL 2024), reduced to turns and the ids of each question's evidence. */
import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import type { Agent } from '../home';
import { ask, awaitReranker, percentages, storeAll } from './retrieval';

interface Conversation {
  turns: { id: string; date: string; speaker: string; text: string }[];
  questions: { question: string; evidence: string[]; category: number }[];
}

/** The share of a question's evidence that is in its top ten, averaged over the questions. */
export async function evaluateLocomo(
  agent: Agent,
  path: string,
  { rerank }: { rerank: boolean },
): Promise<Record<string, number>> {
  const conversations = JSON.parse(readFileSync(path, 'utf8')) as Conversation[];
  if (rerank) await awaitReranker(agent);

  const outcomes: { group: string; value: number }[] = [];
  for (const { turns, questions } of conversations) {
    const project = `locomo-${randomUUID()}`;
    const texts = turns.map(({ date, speaker, text }) => `[${date}] ${speaker}: ${text}`);
    const ids = await storeAll(agent, project, texts);
    for (const { question, evidence, category } of questions) {
      const wanted = new Set(evidence);
      if (wanted.size === 0) continue;
      const hits = await ask(agent, { query: question, project, limit: 10, rerank });
      const found = hits.filter((id) => wanted.has(turns[ids.indexOf(id)]?.id ?? ''));
      outcomes.push({ group: `category ${category}`, value: found.length / wanted.size });
    }
  }
  return { questions: outcomes.length, ...percentages('turn recall@10', outcomes) };
}
