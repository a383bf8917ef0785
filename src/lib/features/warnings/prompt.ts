import { hasFaded } from '../../model/memory';
import { followChains } from '../../search/follow';
import { identifiersIn } from '../../search/identifiers';
import { Matcher } from '../../search/matching';
import { newerFirst, withSuccessors } from '../../search/newer';
import { prepareCorrected } from '../../search/search';
import { LIVE } from '../../store/queries/conditions';
import type { Call } from '../call';
import type { Notes } from '../recall/notes';
import { bearingOnPrompt } from './bearing';
import { isMuted } from './record';
import { isGuard, passageOf, say, unsaid } from './say';
import { shelfOf, worthSaying } from './weigh';

const MAX_RECALLED = 5;
const NOTE_CHARS = 600;

/** What bears on a prompt, without what was `shown` before. */
export async function recallFor(call: Call, prompt: string, shown: string[]): Promise<Notes> {
  const { store } = call;
  const query = await prepareCorrected(store, prompt);
  // A prompt may name what was replaced. It then gets the successor, which may not share its words.
  const shelf = shelfOf(call, LIVE);
  const candidates = (await bearingOnPrompt(shelf, query, prompt)).filter(
    ({ memory }) => !hasFaded(memory, store.now()),
  );
  // A prompt of nothing but a name, such as a ticket's, asks for all that holds it.
  const found = identifiersIn(prompt).alone
    ? candidates.filter(({ memory, signals }) => signals.identifier && !isMuted(memory))
    : worthSaying(candidates, query.embedded ? 'prompt' : 'promptWords', 'prompt');

  const [{ present }, { scope }] = [store, shelf];
  const matcher = new Matcher(store, query);
  const hits = found.map(({ memory }) => ({ memory, score: 1 }));
  const latest = followChains(present, hits, 'latest', MAX_RECALLED);
  const best = withSuccessors(present, latest, { scope, matcher, limit: MAX_RECALLED });
  const told = newerFirst(present, best, matcher)
    .filter(({ memory }) => scope.has(memory.textId))
    .map(({ memory }) => {
      const key = found.find((one) => one.memory.uid === memory.uid)?.key;
      const warns = key && isGuard(memory) && (key.shuns || memory.content.length < 2 * NOTE_CHARS);
      return {
        memory,
        text: warns
          ? passageOf(memory, (statement) => statement === key.text)
          : matcher.excerpt(memory, NOTE_CHARS),
      };
    });
  // What was shown keeps its place among the five, so that weaker matches do not move up.
  return say(call, 'prompt', unsaid('prompt', told, shown));
}
