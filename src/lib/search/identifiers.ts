/** Names that must be matched as written: `PROJ-1234`, `src/a/b.ts`, `getUser`, `C++`, a hash. */
import { allWords, anyWords, phrase, type Words } from '../store/queries/words';
import type { Store } from '../store/store';
import { isStopWord } from '../text/language';
import { indexTerms } from '../text/terms';
import { textsMatching } from './keywords';
import type { Scope, Scores } from './scope';

const MAX_IDENTIFIERS = 8;
const MAX_CHARS = 200;
const MAX_HOLDERS = 300;

/** Among other words, a name that more texts hold than this is a topic, and counts for less. */
const FEW_HOLDERS = 3;

const TOKEN = /(?:--?|[._@$])?[A-Za-z0-9]\w*(?:(?:[-./:@=#]{1,3}|\\)\w+)*(?:\+\+|#(?!\w))?/g;
const CODE_LIKE = /[_./:@=#+$\\]|^--?[a-z]|[a-z][A-Z]|[A-Za-z]-?\d|\d-?[A-Za-z]|\d{4}|-.+-/;
/** Years, dates, ordinals and amounts. */
const PROSE = /^(?:(?:19|20)\d\d(?:-\d\d){0,2}|\d+(?:st|nd|rd|th|s|am|pm)|\d+-[a-z]+|e\.g|i\.e)$/;

export function identifiersIn(query: string): { names: string[]; alone: boolean } {
  const text = query.normalize('NFKC');
  const tokens = [...new Set(text.match(TOKEN))].filter((token) => token.length <= MAX_CHARS);
  const alone = tokens.length === 1 && !/\p{L}/u.test(text.replaceAll(tokens[0]!, ''));
  const names = tokens.filter((token) =>
    alone
      ? CODE_LIKE.test(token) || token.includes('-')
      : CODE_LIKE.test(token) && !PROSE.test(token) && !indexTerms(token).every(isStopWord),
  );
  return { names: names.slice(0, MAX_IDENTIFIERS), alone };
}

/** For each text, how many of the query's identifiers it holds. Common ones count as a fraction. */
export function identifierScores(store: Store, scope: Scope, query: string): Scores {
  const { names, alone } = identifiersIn(query);
  const scores: Scores = new Map();
  for (const name of names) {
    const holders = holdersOf(store, scope, name);
    const weight = alone ? 1 : Math.min(1, (FEW_HOLDERS / holders.length) ** 2);
    for (const textId of holders) scores.set(textId, (scores.get(textId) ?? 0) + weight);
  }
  return scores;
}

/** The texts that hold the name itself, or failing that a longer name that it is a part of. */
function holdersOf(store: Store, scope: Scope, name: string): number[] {
  const possible = textsMatching(store.keywords, scope, possibleHolders(name));
  const holders = store.texts.containing(possible, name, MAX_HOLDERS);
  const literal = name.replace(/\W/g, '\\$&');
  const grades = [
    `(?<!\\w[-.]?)${literal}(?![-./]?\\w|\\+\\+)`,
    `(?<![a-z0-9])${literal}(?![a-z0-9])`,
    // PROJ-123 is no part of PROJ-1234, while a hash may be cut anywhere.
    /^(?=.*[a-f])[\da-f]{6,}$/i.test(name) ? literal : `(?<!\\d)${literal}(?!\\d)`,
  ];
  for (const grade of grades) {
    const pattern = new RegExp(grade, 'i');
    const found = holders.filter(([, text]) => pattern.test(text));
    if (found.length > 0) return found.map(([textId]) => textId);
  }
  return [];
}

/** Each word whole or by its parts. The last word may be cut short. */
function possibleHolders(name: string): Words {
  const words = name.match(/[A-Za-z0-9]+(?:\+\+|#$)?/g)!;
  return allWords(
    words.map((word, index) => {
      const [whole, ...parts] = indexTerms(word) as [string, ...string[]];
      const open = index === words.length - 1 && whole.length >= 3;
      const forms = [[whole], parts].filter((terms) => terms.length > 0);
      return anyWords(forms.map((terms) => phrase(terms, open)));
    }),
  );
}
