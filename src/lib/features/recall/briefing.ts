/** What an agent should know of a project before its first prompt, in the room that there is. */
import type { Memory } from '../../model/memory';
import { withNumbers } from '../../store/queries/conditions';
import type { Call } from '../call';
import { driftIfKnown, type Drifts } from '../repository/drift';
import { estimateTokens } from '../results/paging';
import {
  mayHaveDrifted,
  sectionsOf,
  type Line,
  type Reader,
  type Section,
} from './briefing-sections';
import { framed, keysIn, SILENCE, type Notes } from './notes';

export const BRIEFING_TOKENS = 1_500;
export const SUBAGENT_TOKENS = 600;

/** The marks of drift take room, so it is put together again once they are known. */
export async function briefingOf(
  call: Call,
  reader: Reader,
  driftsOf: ((memories: Memory[]) => Drifts | Promise<Drifts>) | undefined = call.repository &&
    ((memories) => driftIfKnown(call, memories)),
): Promise<Notes> {
  const budget = reader.subagent ? SUBAGENT_TOKENS : BRIEFING_TOKENS;
  const plain = compose(call, sectionsOf(call, reader, new Map()), budget);
  if (!driftsOf) return plain;
  const shown = call.store.present.select(withNumbers(plain.ids));
  const others = reader.subagent ? [] : mayHaveDrifted(call, reader, plain.ids);
  // Apart, so that a slow look at the others cannot cost the shown notes their marks.
  const drifts = new Map([...(await driftsOf(shown)), ...(await driftsOf(others))]);
  if (drifts.size === 0 && !shown.some(({ branch }) => branch)) return plain;
  const checked = new Set([...shown, ...others].map(({ uid }) => uid));
  // No note that was not looked at takes the room that a longer one has left.
  const sections = sectionsOf(call, reader, drifts).map((section) => ({
    ...section,
    lines: section.lines.filter(({ memories }) => checked.has(memories[0]!.uid)),
  }));
  return compose(call, sections, budget);
}

function compose(call: Call, sections: Section[], budget: number): Notes {
  const taken = new Set<Line>();
  const shown = new Map<string, Memory>();
  const render = (): string =>
    framed(
      'memora-briefing',
      `From the long-term memory of the project ${call.project}.`,
      sections.flatMap(({ heading, lines, total = 0 }) => {
        const kept = lines.filter((line) => taken.has(line)).map(({ text }) => `- ${text}`);
        const part = kept.length < total ? ` (${kept.length} of ${total})` : '';
        return kept.length > 0 ? [`${heading}${part}:`, ...kept] : [];
      }),
    );

  let used = estimateTokens(render());
  /** A line is taken whole or not at all. */
  const take = (line: Line, { standsAgain }: Section, limit: number): void => {
    const { text, memories } = line;
    if (taken.has(line) || used + estimateTokens(text) > limit) return;
    if (!standsAgain && !line.isPart && shown.has(memories[0]!.uid)) return;
    taken.add(line);
    const needed = estimateTokens(render());
    if (needed > limit) return void taken.delete(line);
    used = needed;
    for (const memory of memories) shown.set(memory.uid, memory);
  };

  for (const section of sections)
    for (const line of section.lines) if (line.memories[0]!.pinned) take(line, section, budget);
  for (const section of sections) {
    const limit = used + (section.reserved ?? 0) * (budget - used);
    for (const line of section.lines) take(line, section, limit);
  }
  // Then the sections take turns, so that a long one cannot crowd out the others.
  const turns = sections.flatMap((section) =>
    section.lines
      .filter((line) => !taken.has(line))
      .map((line, index) => ({ line, section, at: index / section.share })),
  );
  for (const { line, section } of turns.sort((a, b) => a.at - b.at)) take(line, section, budget);

  if (taken.size === 0) return SILENCE;
  const [text, memories] = [render(), [...shown.values()]];
  return { text, ids: memories.map(({ number }) => number), keys: keysIn(text, memories) };
}
