/** Corrects a query's typos, with the store's own words as the dictionary. */
import type { Texts } from '../store/queries/texts';
import type { Store } from '../store/store';
import { indexTerms } from '../text/terms';
import { tellingTerms } from './keywords';
import { Vocabulary } from '../store/indexes/vocabulary';

/** Shorter words are one edit away from too many others. */
const MIN_LETTERS = 5;
const TWO_EDITS_FROM = 9;
const MAX_WORDS = 12;
/** The longest ending that the stemmer commonly takes off, as in "-ations". */
const MAX_ENDING = 6;
const ENOUGH_USES = 50;

/** The query with each unknown word replaced by the stored word nearest to it, if one is near. */
export function correctSpelling({ keywords, texts }: Store, query: string): string {
  const vocabulary = keywords.vocabulary();
  const telling = new Set(tellingTerms(query));
  let budget = MAX_WORDS;
  return query.replace(/[\p{Script=Latin}\p{Script=Cyrillic}\p{N}_]+/gu, (written) => {
    const [word = ''] = indexTerms(written);
    if (word.length < MIN_LETTERS || /[\p{N}_]/u.test(written)) return written;
    if (!telling.has(word) || budget-- <= 0) return written;
    const stem = vocabulary.stemOf(word);
    // The index itself is asked too, as it alone knows of a tag that was added to an old memory.
    const known =
      vocabulary.containing(stem, 1).length > 0 || vocabulary.textsWith(stem, 1).length > 0;
    return known ? written : (nearestWord(texts, vocabulary, plain(word), stem) ?? written);
  });
}

function nearestWord(
  texts: Texts,
  vocabulary: Vocabulary,
  word: string,
  stem: string,
): string | undefined {
  for (let edits = 1; edits <= (word.length >= TWO_EDITS_FROM ? 2 : 1); edits++) {
    const near = vocabulary.stems
      .filter((known) => known.length >= 3 && mayBeStemOf(known, word, edits))
      .flatMap((known) => {
        const uses = vocabulary.textsWith(known, ENOUGH_USES);
        const spelt = uses[0] === undefined ? [] : spellingsIn(texts, uses[0], known);
        const sameStem = known.length >= MIN_LETTERS && withinEdits(stem, known, 1);
        const match =
          spelt.find((form) => withinEdits(word, plain(form), edits)) ??
          (sameStem ? spelt[0] : undefined);
        return match ? [{ match, uses: uses.length }] : [];
      });
    if (near.length > 0) return near.reduce((a, b) => (b.uses > a.uses ? b : a)).match;
  }
  return undefined;
}

/** Whether the word starts with nearly this stem. Few typos touch the first letter. */
function mayBeStemOf(stem: string, word: string, edits: number): boolean {
  if (stem[0] !== word[0] && (stem[0] !== word[1] || stem[1] !== word[0])) return false;
  if (word.length - stem.length > Math.min(MAX_ENDING, stem.length - 2)) return false;
  // The stemmer also turns a last "y" into "i".
  const start = stem.replace(/i$/, '');
  return [0, -1, 1].some((more) => withinEdits(word.slice(0, start.length + more), start, edits));
}

/** The index holds only stems, so the words themselves come from a text. */
function spellingsIn(texts: Texts, textId: number, stem: string): string[] {
  const start = stem.slice(0, -1);
  return indexTerms(texts.withTags(textId)).filter((term) => plain(term).startsWith(start));
}

function plain(word: string): string {
  return word
    .normalize('NFD')
    .replace(/(?<=[a-z])\p{M}+/gu, '')
    .normalize('NFC');
}

/** Whether so many insertions, deletions, changes or swaps of letters make one word the other. */
export function withinEdits(a: string, b: string, edits: number): boolean {
  if (a === b) return true;
  if (edits === 0 || Math.abs(a.length - b.length) > edits) return false;
  let at = 0;
  while (a[at] === b[at]) at++;
  const skipping = (inA: number, inB: number): boolean =>
    withinEdits(a.slice(at + inA), b.slice(at + inB), edits - 1);
  const swapped = a[at] === b[at + 1] && a[at + 1] === b[at];
  return skipping(1, 1) || skipping(1, 0) || skipping(0, 1) || (swapped && skipping(2, 2));
}
