/** Finds the current memories that bear on a question. */
import type { Source } from '../../model/conversation';
import type { Memory } from '../../model/memory';
import { successorOf } from '../../search/newer';
import { prepareQuery, search } from '../../search/search';
import { cosine } from '../../store/indexes/vector-index';
import { allOf, CURRENT, visibleTo, shownIn } from '../../store/queries/conditions';
import type { Store } from '../../store/store';
import { cautionOf, sourceOf, topicsOf } from '../counsel/sources';
import { idsIn } from './intents';

const MAX_SOURCES = 8;
const NEAR = 0.3;
/** Near enough, for a text that also shares a word with the question. */
const FAIRLY_NEAR = 0.1;
/** A hit with less than this share of the best one's score only distracts. */
const MIN_SHARE = 0.25;
const POINTS_BACK =
  /(?<!\p{L})(?:it|its|that|this|they|them|their|those|there|he|she|instead|else|es|das(?=\W*$)|dies\p{L}*|dort|da(?:für|von|mit|zu|vor|bei|ran)|stattdessen)(?!\p{L})/iu;
/** A question with more words of its own than this stands alone, whatever pronoun it has. */
const MAX_LEANING_TOPICS = 3;
const GOES_ON = /^(?:and|but|what about|how about|und|aber|was ist mit)\b/i;
/** "Note 42" is #42. */
const BY_NUMBER =
  /\b(?:note|memory|todo|entry|notiz|eintrag|erinnerung|aufgabe) (?=\d+(?![.,]?\d))/gi;

/** Whether a message leans on the one before it. */
export function followsUp(text: string): boolean {
  const { length } = topicsOf(text);
  return (
    length === 0 || (length <= MAX_LEANING_TOPICS && (GOES_ON.test(text) || POINTS_BACK.test(text)))
  );
}

export async function findSources(
  store: Store,
  text: string,
  project: string,
): Promise<{ sources: Source[]; warnings: string[] }> {
  const { embedded } = await prepareQuery(store, text);
  const topics = topicsOf(text);
  const bears = (memory: Memory): boolean => {
    const vectors = store.embeddings.stored(memory.textId)?.vectors;
    // Without a vector, it was a keyword that found it.
    if (!embedded || !vectors) return true;
    const similarity = Math.max(...vectors.map((vector) => cosine(vector, embedded.vectors[0]!)));
    const held = new Set(topicsOf([memory.content, ...memory.tags].join(' ')));
    const shared = topics.filter((term) => held.has(term)).length;
    return (
      similarity >= NEAR ||
      (shared > 0 && (similarity >= FAIRLY_NEAR || 3 * shared >= topics.length))
    );
  };
  const filter = allOf(visibleTo(project), CURRENT, shownIn('recall'));
  const request = { query: text, mode: 'hybrid', follow: 'active', limit: MAX_SOURCES } as const;
  return search(store, { ...request, filter }, ({ hits, snapshot, matcher, warnings }) => {
    const named = idsIn(text.replace(BY_NUMBER, ' #'))
      .flatMap((id) => snapshot.find(id) ?? [])
      .flatMap((memory) => [memory, ...snapshot.byUids(snapshot.chains.heads(memory.uid))]);
    const best = Math.max(...hits.map(({ score }) => score));
    const found = hits
      .filter(({ memory, score }) => score >= MIN_SHARE * best && bears(memory))
      .flatMap(({ memory }) => {
        // What replaced the words that were asked about may share none with the question.
        const gone = matcher.outdatedMatch(memory);
        const uid = gone && successorOf(snapshot, gone)?.uid;
        return [...hits.map((hit) => hit.memory).filter((other) => other.uid === uid), memory];
      });
    const memories = new Map([...named, ...found].map((memory) => [memory.uid, memory]));
    const sources = [...memories.values()]
      .slice(0, MAX_SOURCES)
      .map((memory) => sourceOf(memory, cautionOf(snapshot, memory), text));
    return { sources, warnings };
  });
}
