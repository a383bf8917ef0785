import type { DecisionReport } from '../../src/lib/features/absorb/report';
import type { Label } from '../../src/lib/model/ports';
import type { Agent } from '../home';
import { listCurrent } from './data';

type FactId = string | number;

export interface Story {
  facts: { id: FactId; text: string; label: Label; of?: FactId }[];
  questions: { query: string; current: FactId[]; stale: FactId[] }[];
}

/** Absorbs a project's history one fact at a time, settling nothing, then asks its questions. */
export async function evaluateStory(
  agent: Pick<Agent, 'call'>,
  { facts, questions }: Story,
  project = 'story',
): Promise<Record<string, number>> {
  const decisions = new Map<FactId, DecisionReport>();
  for (const { id, text } of facts) {
    const result = await agent.call('memory_absorb', { facts: [text], project });
    if (result.warning) throw new Error(result.warning);
    decisions.set(id, result.decisions[0]!);
  }

  const current = new Set<number | undefined>(
    (await listCurrent(agent, project)).map(({ id }) => id),
  );
  const numberOf = (id: FactId): number | undefined => decisions.get(id)?.memory_id;
  const isCurrent = ({ id }: { id: FactId }): boolean => current.has(numberOf(id));

  const updateOf = new Map(
    facts.filter(({ label }) => label === 'update').map(({ id, of }) => [of, id]),
  );
  const duplicates = facts.filter(({ label }) => label === 'duplicate');
  const trueFacts = facts.filter(({ id, label }) => label !== 'duplicate' && !updateOf.has(id));
  const stale = facts.filter((fact) => updateOf.has(fact.id) && isCurrent(fact));
  const silent = stale.filter(({ id }) => {
    const { doubts = [], suspects = [] } = decisions.get(updateOf.get(id)!)!;
    return ![...doubts, ...suspects].some((named) => named.id === numberOf(id));
  });

  let [clean, first] = [0, 0];
  for (const question of questions) {
    const { results } = await agent.call('memory_hybrid_search', {
      query: question.query,
      project,
      limit: 5,
    });
    const answers = results.flatMap(({ memory }) => {
      if (question.stale.some((id) => numberOf(id) === memory.id)) return ['stale'];
      return question.current.some((id) => numberOf(id) === memory.id) ? ['current'] : [];
    });
    if (answers[0] === 'current') first += 1;
    if (answers[0] === 'current' && !answers.includes('stale')) clean += 1;
  }

  return {
    facts: facts.length,
    'true facts': trueFacts.length,
    lost: trueFacts.filter((fact) => !isCurrent(fact)).length,
    'replaced facts': updateOf.size,
    stale: stale.length,
    silent: silent.length,
    duplicates: duplicates.length,
    repeats: duplicates.filter(isCurrent).length,
    asked: [...decisions.values()].filter(({ doubts }) => doubts?.length).length,
    questions: questions.length,
    clean,
    first,
  };
}
