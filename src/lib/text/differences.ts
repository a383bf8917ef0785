/** Compares two texts word by word: what the guards check and what reasons quote. */
import { diffArrays } from 'diff';
import { isStopWord, languageOf } from './language';
import { head, preview } from '../shared/preview';
import { quantitiesIn, quantitiesOnlyIn } from './quantities';

/** A reason for longer texts is taken from their start. */
const DESCRIBED_CHARS = 2_000;

const WORD = /[\p{L}\p{N}_$@#~+<>=≤≥/\\-]+(?:[.,:'’][\p{L}\p{N}_/]+)*[%+]*/gu;

export function words(text: string): string[] {
  return (text.match(WORD) ?? []).filter((word) => /[\p{L}\p{N}]/u.test(word));
}

/** A word without what does not change its meaning. */
export function plain(word: string): string {
  return word.toLowerCase().replace(/['’]s$/, '');
}

/**
 * Identifiers, paths, flags and proper names: words that a paraphrase cannot swap for others. In
 * German a capital marks any noun, and so says nothing.
 */
export function namesIn(text: string, german: boolean): string[] {
  return [...text.matchAll(WORD)]
    .filter(({ 0: word, index }) => {
      if (!/\p{L}/u.test(word) || /^\d/.test(word)) return false;
      if (/[_/\\@$]|^--?\p{L}|\p{L}{2}\.\p{L}{2}|\p{Ll}\p{Lu}/u.test(word)) return true;
      const before = text.slice(Math.max(0, index - 3), index);
      if (before.endsWith('`')) return true;
      const opensSentence = index === 0 || /[.!?:;\n"(]\s*$/.test(before);
      return !german && !opensSentence && /^\p{Lu}\p{Ll}+(?:['’]s)?$/u.test(word);
    })
    .map(([word]) => word);
}

/** Whether a text has a word, whatever the punctuation inside it or, but for a flag, the case. */
export function mentions(text: string, word: string): boolean {
  if (/^-\p{L}+$/u.test(word)) return words(text).includes(word);
  const squeeze = (letters: string): string => letters.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');
  return squeeze(text).includes(squeeze(plain(word)).replace(/(?<=\p{L}{3})s$/u, ''));
}

interface Edit {
  removed: string[];
  added: string[];
}

function edits(stored: string, fact: string): Edit[] {
  const parts =
    diffArrays(words(stored), words(fact), {
      comparator: (a, b) => plain(a) === plain(b),
      maxEditLength: 200,
    }) ?? [];
  const found: Edit[] = [];
  let open: Edit | undefined;
  for (const { added, removed, value } of parts) {
    if (!added && !removed) {
      open = undefined;
      continue;
    }
    if (!open) found.push((open = { removed: [], added: [] }));
    open[added ? 'added' : 'removed'].push(...value);
  }
  return found;
}

const phrase = (list: string[]): string => preview(list.join(' '), 70);

const isTelling = (word: string): boolean => !isStopWord(plain(word));

/** The telling words of `text` that `other` lacks. */
function wordsOnlyIn(text: string, other: string): string[] {
  return [...new Set(words(text))].filter((word) => isTelling(word) && !mentions(other, word));
}

export function isGerman(stored: string, fact: string): boolean {
  return [stored, fact].some((text) => languageOf(text) === 'de');
}

/** What the fact changes, in the texts' own words: "port 7010 → 7011", "adds: only on staging". */
export function describeChange(storedText: string, factText: string): string {
  const [stored, fact] = [head(storedText, DESCRIBED_CHARS), head(factText, DESCRIBED_CHARS)];
  return changedValue(stored, fact) ?? smallEdit(stored, fact) ?? changedWords(stored, fact);
}

function changedValue(stored: string, fact: string): string | undefined {
  const added = quantitiesOnlyIn(fact, stored);
  const dropped = quantitiesOnlyIn(stored, fact);
  // "From 10 to 25" names the old value too.
  const named = /\b(?:from|von)\s+\S*\d|→|->/i.test(fact) ? quantitiesIn(stored) : [];
  const before = dropped[0] ?? named[0];
  const after = added.find(({ unit }) => unit?.kind === before?.unit?.kind) ?? added[0];
  if (!before || !after) return undefined;
  const label = words(stored.slice(0, before.index))
    .slice(-3)
    .findLast((word) => isTelling(word) && mentions(fact, word));
  return `${label ?? ''} ${before.text} → ${after.text}`.trim();
}

function smallEdit(stored: string, fact: string): string | undefined {
  const changes = edits(stored, fact);
  const onlyAdds = changes.every(({ removed }) => !removed.some(isTelling));
  const small =
    changes.length <= 2 &&
    changes.every(({ removed, added }) => removed.length + added.length <= 8);
  if (changes.length === 0 || !(onlyAdds || small)) return undefined;
  return changes
    .slice(0, 3)
    .map(({ removed, added }) => {
      if (removed.length === 0) return `adds: ${phrase(added)}`;
      return added.length === 0
        ? `drops: ${phrase(removed)}`
        : `${phrase(removed)} → ${phrase(added)}`;
    })
    .join('; ');
}

function changedWords(stored: string, fact: string): string {
  const list = (some: string[]): string => preview(some.slice(0, 6).join(', '), 90);
  const german = isGerman(stored, fact);
  const oldNames = namesIn(stored, german);
  const newNames = namesIn(fact, german).filter((name) => !mentions(stored, name));
  const left = oldNames.filter((name) => !mentions(fact, name) || fact.includes(`from ${name}`));
  if (left.length > 0 && newNames.length > 0) return `${list(left)} → ${list(newNames)}`;

  const [gone, added] = [wordsOnlyIn(stored, fact), wordsOnlyIn(fact, stored)];
  const parts = [
    gone.length > 0 && `drops: ${list(gone)}`,
    added.length > 0 && `adds: ${list(added)}`,
  ];
  return parts.filter(Boolean).join('; ') || 'the same words, arranged otherwise';
}

/** The telling words that two texts share. */
export function sharedWords(stored: string, fact: string): string[] {
  const known = new Set(words(stored).map(plain));
  const shared = words(fact).filter((word) => known.has(plain(word)) && !isStopWord(plain(word)));
  return [...new Map(shared.map((word) => [plain(word), word])).values()];
}
