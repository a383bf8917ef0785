import type { DecisionReport } from '../../src/lib/features/absorb/report';
import type { ViewedRecord } from '../../src/lib/features/results/records';
import type { Agent } from '../home';
import { listCurrent } from './data';

export interface Question {
  query: string;
  /** Exact parts of notes. */
  current: string[];
  stale: string[];
}

export interface Notes {
  notes: { text: string }[];
  questions: Question[];
}

function liveText({ content = '', outdated = [] }: ViewedRecord): string {
  return outdated.reduce((rest, { text }) => rest.replace(text, '\0'), content);
}

const holdsAny = (text: string, spans: string[]): boolean =>
  spans.some((span) => text.includes(span));

/** Whether a note answers the question, now or for a time, and so can have changed an earlier one. */
const answers = (note: string, { current, stale }: Question): boolean =>
  holdsAny(note, [...current, ...stale]);

/**
 * Absorbs a project's notes one at a time, then asks its questions. With `settle`, an agent that
 * knows the answers names the suspects that are stale, and nothing else.
 */
export async function evaluateNotes(
  agent: Pick<Agent, 'call'>,
  { notes, questions }: Notes,
  { settle = false, project = 'notes' } = {},
): Promise<Record<string, number>> {
  const results: { note: string; decision: DecisionReport; chars: number }[] = [];
  for (const { text: note } of notes) {
    const result = await agent.call('memory_absorb', { facts: [note], project });
    if (result.warning) throw new Error(result.warning);
    const decision = result.decisions[0]!;
    results.push({ note, decision, chars: JSON.stringify(result).length });

    const stale = questions.filter((question) => answers(note, question)).flatMap((q) => q.stale);
    const outdated = (decision.suspects ?? [])
      .filter(({ text }) => stale.some((span) => text.includes(span) || span.includes(text)))
      .map(({ id, text }) => ({ id: id!, text }));
    const memory_id = decision.memory_id ?? decision.match_id!;
    if (settle && outdated.length > 0) await agent.call('memory_review', { memory_id, outdated });
  }

  const live = (await listCurrent(agent, project)).map(liveText).join('\0');
  const stale = questions.filter((question) => holdsAny(live, question.stale));
  const wasQuoted = (span: string, question: Question): boolean =>
    results.some(({ note, decision: { suspects = [], doubts = [] } }) => {
      const quotes = [...suspects.map(({ text }) => text), ...doubts.map(({ preview }) => preview)];
      return answers(note, question) && quotes.some((quote) => quote?.includes(span));
    });
  const silent = stale.filter((question) =>
    question.stale.some((span) => live.includes(span) && !wasQuoted(span, question)),
  );

  let [misled, clean, searchChars] = [0, 0, 0];
  for (const { query, ...spans } of questions) {
    const found = await agent.call('memory_hybrid_search', {
      query,
      project,
      limit: 5,
      content_mode: 'full',
    });
    const hits = found.results.map(({ memory }) => liveText(memory));
    const [current, old] = [spans.current, spans.stale].map((some) =>
      hits.findIndex((hit) => holdsAny(hit, some)),
    ) as [number, number];
    if (old >= 0 && (current < 0 || old < current)) misled += 1;
    if (current >= 0 && old < 0) clean += 1;
    searchChars += JSON.stringify(
      await agent.call('memory_hybrid_search', { query, project }),
    ).length;
  }

  return {
    notes: notes.length,
    questions: questions.length,
    changed: questions.filter((question) => question.stale.length > 0).length,
    lost: questions.filter((question) => !holdsAny(live, question.current)).length,
    stale: stale.length,
    silent: silent.length,
    misled,
    clean,
    opened: (await agent.call('memory_stats', { project })).open_reviews,
    reply: Math.round(results.reduce((sum, { chars }) => sum + chars, 0) / results.length),
    'characters of ten hits': Math.round(searchChars / questions.length),
  };
}
