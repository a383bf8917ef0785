import type { Memory } from '../../model/memory';
import type { Call } from '../call';
import { driftIfKnown } from '../repository/drift';
import { framed, keyOf, keysIn, marksOf, noteOf, quote, type Notes } from './notes';
import { MAX_RECALLED, relevantTexts } from './relevance';
import { followChains } from '../../search/follow';
import { Matcher } from '../../search/matching';
import { newerFirst, withSuccessors } from '../../search/newer';
import { Scope } from '../../search/scope';
import { prepareCorrected } from '../../search/search';
import { allOf, LIVE, visibleTo, shownIn } from '../../store/queries/conditions';

const NOTE_CHARS = 600;

/** What bears on a prompt, without the memories that were `shown` before. */
export async function recallFor(call: Call, prompt: string, shown: string[]): Promise<Notes> {
  const { store, project } = call;
  const query = await prepareCorrected(store, prompt);
  const { present } = store;
  // A prompt may name what was replaced. It then gets the successor, which may not share its words.
  const textIds = store.textIds(present, allOf(visibleTo(project), shownIn('recall'), LIVE));
  const scope = Scope.of(textIds);
  const hits = relevantTexts(store, scope, query, prompt).map((textId) => ({
    memory: present.byText(textId)!,
    score: 1,
  }));
  const matcher = new Matcher(store, query);
  const latest = followChains(present, hits, 'latest', MAX_RECALLED);
  const best = withSuccessors(present, latest, { scope, matcher, limit: MAX_RECALLED });
  const keysOf = (memory: Memory): string[] => {
    const excerpt = matcher.excerpt(memory, NOTE_CHARS);
    const whole = keysIn(quote(excerpt, Infinity), [memory]);
    return whole.length > 0 ? whole : [keyOf(memory, excerpt)];
  };
  // What was shown keeps its place among the five, so that weaker matches do not move up.
  const memories = newerFirst(present, best, matcher)
    .map(({ memory }) => memory)
    .filter(
      (memory) => scope.has(memory.textId) && keysOf(memory).some((key) => !shown.includes(key)),
    );
  const notes = memories.map((memory) =>
    noteOf(memory, Infinity, matcher.excerpt(memory, NOTE_CHARS)),
  );
  const drifts = await driftIfKnown(call, memories);
  const lines = memories.map(
    (memory, place) =>
      `- ${notes[place]}${marksOf(present, present.byUid(memory.uid) ?? memory, drifts.get(memory.uid))}`,
  );
  const title = 'From the long-term memory of this project, because it may bear on the prompt.';
  return {
    text: lines.length > 0 ? framed('memora-recall', title, lines) : '',
    ids: memories.map(({ number }) => number),
    keys: memories.flatMap(keysOf),
  };
}
