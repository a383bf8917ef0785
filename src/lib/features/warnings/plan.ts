import { kindOf } from '../../model/kind-of';
import type { Memory } from '../../model/memory';
import { Scope } from '../../search/scope';
import { prepareQuery } from '../../search/search';
import { allOf, CURRENT, shownIn, visibleTo } from '../../store/queries/conditions';
import { sentences } from '../../text/statements';
import type { Call } from '../call';
import type { Notes } from '../recall/notes';
import { relevantTexts } from '../recall/relevance';
import { say, warnedKey } from './say';

const MAX_STEPS = 40;

export async function bestMatch({ store, project }: Call, text: string): Promise<Memory[]> {
  const query = await prepareQuery(store, text);
  const visible = allOf(visibleTo(project), shownIn('recall'), CURRENT);
  const scope = Scope.of(store.textIds(store.present, visible));
  return relevantTexts(store, scope, query, text)
    .slice(0, 1)
    .map((textId) => store.present.byText(textId)!);
}

export async function warnOfPlan(call: Call, plan: string, shown: string[]): Promise<Notes> {
  const found = new Map<string, Memory>();
  for (const step of sentences(plan).slice(0, MAX_STEPS))
    for (const memory of await bestMatch(call, step))
      if (['rejection', 'rule'].includes(kindOf(memory)) && !shown.includes(warnedKey(memory)))
        found.set(warnedKey(memory), memory);
  const title = 'This may go against what the long-term memory of this project holds.';
  const notes = say(call, 'memora-warning', title, [...found.values()]);
  return { ...notes, keys: [...notes.keys, ...found.keys()] };
}
