import {
  cat,
  ces,
  dan,
  deu,
  eng,
  est,
  fin,
  fra,
  hrv,
  hun,
  ind,
  ita,
  lav,
  lit,
  nld,
  nob,
  pol,
  por,
  ron,
  rus,
  slk,
  slv,
  spa,
  swa,
  swe,
  tgl,
  tur,
  vie,
} from 'stopword';

const ENGLISH = new Set([
  ...eng,
  ...`not no its it's so when why will does don't doesn't isn't once again per via off down use uses used
      using then any every without two one just but been why she us may am ok non ci pro min
 max`.split(/\s+/),
]);
const GERMAN = new Set(deu);

/** Function words by language, without those that English or German share. */
const OTHER_LATIN = Object.entries({
  ca: cat,
  cs: ces,
  da: dan,
  es: spa,
  et: est,
  fi: fin,
  fr: fra,
  hr: hrv,
  hu: hun,
  id: ind,
  it: ita,
  lt: lit,
  lv: lav,
  nl: nld,
  no: nob,
  pl: pol,
  pt: por,
  ro: ron,
  sk: slk,
  sl: slv,
  sv: swe,
  sw: swa,
  tl: tgl,
  tr: tur,
  vi: vie,
}).map(([code, words]) => ({
  code,
  words: new Set(
    words.filter((word) => word.length > 1 && !ENGLISH.has(word) && !GERMAN.has(word)),
  ),
}));

/** The package's German and Russian lists hold words that matter in a query, such as "Tag". */
const QUERY_STOP_WORDS = new Set([
  ...eng,
  ...'when why does will its so us she'.split(' '),
  ...`der die das den dem des ein eine einen einem einer und oder ist sind wird werden wir ich sie es zu
      im mit von für auf bei wie wo wer wann warum welche welcher welches`.split(/\s+/),
  ...rus.filter((word) => word.length <= 3),
]);

export function isStopWord(term: string): boolean {
  return QUERY_STOP_WORDS.has(term);
}

const SCRIPTS: [code: string, letters: RegExp][] = [
  ['ja', /[\p{Script=Hiragana}\p{Script=Katakana}]/gu],
  ['zh', /\p{Script=Han}/gu],
  ['und', /[іїєґўђјљњћџ]/giu],
  ['ru', /\p{Script=Cyrillic}/gu],
  [
    'und',
    /(?![\p{Script=Latin}\p{Script=Common}\p{Script=Inherited}])(?:(?!\p{Script=Greek})\p{L}|\p{Script=Greek}{2})/gu,
  ],
];

/**
 * A text's language as an ISO 639-1 code, or `und`. Statistical detectors guess wildly on notes like
 * "CI: pnpm, Node 20", so this goes by script and function words, and takes such notes for English.
 * One word of another script is enough: a judge that cannot read it cannot see that it differs.
 */
export function languageOf(text: string): string {
  const prose = text.replace(/`[^`\n]*`/g, ' ');
  const script = SCRIPTS.find(([, letters]) => (text.match(letters)?.length ?? 0) > 0);
  if (script) return script[0];

  const words =
    prose.toLowerCase().match(/(?<![\p{L}\d_./-])\p{L}+(?:'\p{L}+)?(?![\p{L}\d_/-]|\.\w)/gu) ?? [];
  const hits = (known: Set<string>): number => words.filter((word) => known.has(word)).length;
  const english = hits(ENGLISH);
  const german = hits(GERMAN) + words.filter((word) => /[äöüß]/.test(word)).length / 2;
  const home = Math.max(english, german);
  const accented = words.filter((word) => /(?![a-zäöüß])\p{Script=Latin}/u.test(word)).length;

  const rival = OTHER_LATIN.map(({ code, words: known }) => ({ code, count: hits(known) })).reduce(
    (a, b) => (b.count > a.count ? b : a),
  );
  if (rival.count + accented >= 2 && rival.count + accented > home)
    return rival.count > 0 ? rival.code : 'und';
  if (home === 0 && accented > 0) return 'und';
  return german > english ? 'de' : 'en';
}
