/** Compares two texts word by word: what the guards check and what reasons quote. */
import { diffArrays } from 'diff';
import { isStopWord } from '../text/language';
import { preview } from '../text/preview';

const WORD = /[\p{L}\p{N}_$@#~+<>=≤≥/\\-]+(?:[.,:'’][\p{L}\p{N}_/]+)*[%+]*/gu;

const NUMBER_WORDS = new Map(
  [
    'zero one two three four five six seven eight nine ten eleven twelve',
    'null eins zwei drei vier fünf sechs sieben acht neun zehn elf zwölf',
  ].flatMap((list) =>
    list.split(' ').map((word, value): [string, string] => [word, String(value)]),
  ),
);
NUMBER_WORDS.delete('null');

export function words(text: string): string[] {
  return (text.match(WORD) ?? []).filter((word) => /[\p{L}\p{N}]/u.test(word));
}

/** A word without what does not change its meaning. */
export function plain(word: string): string {
  const lower = word.toLowerCase().replace(/['’]s$/, '');
  return NUMBER_WORDS.get(lower) ?? lower;
}

/** The numbers in a text, with versions and times kept whole and thousands separators dropped. */
export function numbersIn(text: string): Set<string> {
  const spelt = words(text).map(plain).join(' ');
  const found = spelt.replace(/(?<=\d)[,_](?=\d{3}\b)/g, '').match(/\d+(?:[.,:]\d+)*/g) ?? [];
  return new Set(found.map((number) => number.replace(',', '.').replace(/^0+(?=\d)|:00$/g, '')));
}

/** Identifiers, paths, flags and proper names: words that a paraphrase cannot swap for others. */
export function namesIn(text: string): string[] {
  const german = /\b(?:der|die|das|und|ist|wird|nicht|mit|für|auf)\b/.test(text);
  return [...text.matchAll(WORD)]
    .filter(({ 0: word, index }) => {
      if (!/\p{L}/u.test(word) || /^\d/.test(word)) return false;
      if (/[_/\\@$]|^--?\p{L}|\p{L}{2}\.\p{L}{2}|\p{Ll}\p{Lu}/u.test(word)) return true;
      const before = text.slice(Math.max(0, index - 3), index);
      if (before.endsWith('`')) return true;
      const opensSentence = index === 0 || /[.!?:;\n"(]\s*$/.test(before);
      return !german && !opensSentence && /^\p{Lu}\p{Ll}/u.test(word);
    })
    .map(([word]) => word);
}

/** Whether a text has a word, whatever the case or the punctuation inside it. */
export function mentions(text: string, word: string): boolean {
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

/** The unit after a number, or else the telling word before it: "30 s", "port 7010". */
function valuesOnlyIn(text: string, other: string): { label: string; value: string }[] {
  const known = numbersIn(other);
  const all = words(text);
  return all.flatMap((word, index) => {
    if (!/\d/.test(word) || [...numbersIn(word)].every((number) => known.has(number))) return [];
    const unit = /^(?:[kmgt]i?b|ms|s|sec\w*|min\w*|h|hours?|days?|sek\w*|stunden|tage\w?)$/i.exec(
      all[index + 1] ?? '',
    );
    const label = all
      .slice(Math.max(0, index - 3), index)
      .findLast((w) => !isStopWord(plain(w)) && mentions(other, w));
    return [{ label: label ?? '', value: unit ? `${word} ${unit[0]}` : word }];
  });
}

/** What the fact changes, in the texts' own words: "port 7010 → 7011", "adds: only on staging". */
export function describeChange(stored: string, fact: string): string {
  const [before] = valuesOnlyIn(stored, fact);
  const [after] = valuesOnlyIn(fact, stored);
  if (before && after)
    return `${before.label || after.label} ${before.value} → ${after.value}`.trim();

  const changes = edits(stored, fact);
  const isNew = (word: string, text: string): boolean =>
    !isStopWord(plain(word)) && !mentions(text, word);
  const gone = words(stored).filter((word) => isNew(word, fact));
  const additions = changes.filter(({ added }) => added.some((word) => isNew(word, stored)));
  if (gone.length === 0 && additions.length > 0) {
    return `adds: ${additions
      .slice(0, 2)
      .map(({ added }) => phrase(added))
      .join('; ')}`;
  }
  const small =
    changes.length <= 2 &&
    changes.every(({ removed, added }) => removed.length + added.length <= 8);
  if (small && changes.length > 0) {
    return changes
      .map(({ removed, added }) => {
        if (removed.length === 0) return `adds: ${phrase(added)}`;
        return added.length === 0
          ? `drops: ${phrase(removed)}`
          : `${phrase(removed)} → ${phrase(added)}`;
      })
      .join('; ');
  }
  const oldNames = namesIn(stored);
  const newNames = namesIn(fact).filter((name) => !mentions(stored, name));
  const dropped = oldNames.filter((name) => !mentions(fact, name));
  const replaced = dropped.length > 0 ? dropped : oldNames.slice(-1);
  if (replaced.length > 0 && newNames.length > 0) {
    return `${replaced.slice(0, 3).join(', ')} → ${newNames.slice(0, 3).join(', ')}`;
  }
  return `“${preview(stored, 60)}” → “${preview(fact, 60)}”`;
}

/** The telling words that two texts share. */
export function sharedWords(stored: string, fact: string): string[] {
  const known = new Set(words(stored).map(plain));
  const shared = words(fact).filter((word) => known.has(plain(word)) && !isStopWord(plain(word)));
  return [...new Map(shared.map((word) => [plain(word), word])).values()];
}
