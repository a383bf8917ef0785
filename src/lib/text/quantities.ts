/** The numbers of a text, in English or German, such that "15 minutes" and "900 s" compare equal. */

export interface Quantity {
  /** As written, with its unit. */
  text: string;
  index: number;
  /** Versions and times stay whole. */
  number: string;
  unit?: { kind: string; amounts: number[] };
}

const counted = (list: string, from: number, step = 1): [string, number][] =>
  list.split(' ').map((word, index) => [word, from + index * step]);

const NUMBER_WORDS = new Map([
  ...counted('zero one two three four five six seven eight nine ten eleven twelve', 0),
  ...counted('thirteen fourteen fifteen sixteen seventeen eighteen nineteen', 13),
  ...counted('twenty thirty forty fifty sixty seventy eighty ninety', 20, 10),
  ...counted('once twice', 1),
  ...counted('eins zwei drei vier fünf sechs sieben acht neun zehn elf zwölf', 1),
  ...counted('dreizehn vierzehn fünfzehn sechzehn siebzehn achtzehn neunzehn', 13),
  ...counted('zwanzig dreißig vierzig fünfzig sechzig siebzig achtzig neunzig', 20, 10),
]);
const MULTIPLIERS = new Map([
  ['hundred', 100],
  ['hundert', 100],
  ['thousand', 1e3],
  ['tausend', 1e3],
  ['k', 1e3],
  ['million', 1e6],
  ['millionen', 1e6],
]);

const DAY = 86_400;

/** A unit with several sizes, such as a month or a megabyte, matches by any of them. */
const UNITS: [kind: string, names: string, sizes: number[]][] = [
  ['time', 'ms|milli(?:second|sekunde)\\p{L}*', [0.001]],
  ['time', 's|secs?|seconds?|sek|sekunden?', [1]],
  ['time', 'mins?|minutes?|minuten', [60]],
  ['time', 'h|hrs?|hours?|std|stunden?', [3_600]],
  ['time', 'd|days?|tag(?:en?)?', [DAY]],
  ['time', 'weeks?|wochen?', [7 * DAY]],
  ['time', 'months?|monat(?:en?)?', [30 * DAY, (365 * DAY) / 12]],
  ['time', 'years?|jahr(?:en?)?', [365 * DAY]],
  ['size', 'bytes?', [1]],
  ['size', 'ki?b|kilobytes?', [1e3, 2 ** 10]],
  ['size', 'mi?b|mi|megabytes?', [1e6, 2 ** 20]],
  ['size', 'gi?b|gi|gigabytes?', [1e9, 2 ** 30]],
  ['size', 'ti?b|terabytes?', [1e12, 2 ** 40]],
];
const UNIT_PATTERNS = UNITS.map(([kind, names, sizes]) => ({
  kind,
  sizes,
  pattern: new RegExp(`^(?:${names})$`, 'iu'),
}));

const anyOf = (words: Iterable<string>): string =>
  [...words].sort((a, b) => b.length - a.length).join('|');
const WORDS = anyOf(NUMBER_WORDS.keys());
const QUANTITY = new RegExp(
  `(?:(?<digits>\\d+(?:[.,:_]\\d+)*)|(?<!\\p{L})(?<word>${WORDS})(?:(?:-|und)(?<second>${WORDS}))?(?:mal)?` +
    `|(?<!\\p{L})(?<article>an?|ein\\p{L}{0,2})(?= ))` +
    `(?: ?(?<times>${anyOf(MULTIPLIERS.keys())})(?!\\p{L}))?` +
    `(?:[ -]?(?<unit>${UNITS.map(([, names]) => names).join('|')})(?!\\p{L}))?(?:(?<!\\p{L})|(?!\\p{L}))`,
  'giu',
);

export function quantitiesIn(text: string): Quantity[] {
  return [...text.matchAll(QUANTITY)].flatMap((match) => {
    const { digits, word, second, article, times, unit: unitName } = match.groups!;
    if (article && !unitName && !times) return [];
    const valueOf = (name = ''): number => NUMBER_WORDS.get(name.toLowerCase()) ?? 0;
    const base = digits
      ? plainDigits(digits)
      : String(article ? 1 : valueOf(word) + valueOf(second));
    const number =
      times && Number(base) ? String(Number(base) * MULTIPLIERS.get(times.toLowerCase())!) : base;
    const known =
      unitName === undefined
        ? undefined
        : UNIT_PATTERNS.find(({ pattern }) => pattern.test(unitName));
    const unit = known && {
      kind: known.kind,
      amounts: known.sizes.map((size) => size * Number(number)),
    };
    return [{ text: match[0], index: match.index, number, unit }];
  });
}

/** Without thousands separators, leading zeros or the `:00` of a full hour. */
function plainDigits(digits: string): string {
  const grouped = /^[1-9]\d{0,2}(?:[.,_]\d{3})+$/.test(digits);
  return (grouped ? digits.replace(/\D/g, '') : digits.replace(',', '.')).replace(
    /^0+(?=\d)|:00$/g,
    '',
  );
}

function areEqual(a: Quantity, b: Quantity): boolean {
  if (!a.unit || !b.unit) return a.number === b.number;
  const { kind, amounts } = b.unit;
  return (
    a.unit.kind === kind &&
    a.unit.amounts.some((x) => amounts.some((y) => Math.abs(x - y) <= 1e-9 * x))
  );
}

/** The quantities of `text` that `other` has in no spelling. */
export function quantitiesOnlyIn(text: string, other: string): Quantity[] {
  const known = quantitiesIn(other);
  return quantitiesIn(text).filter(
    (quantity) => !known.some((candidate) => areEqual(quantity, candidate)),
  );
}
