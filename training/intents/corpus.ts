/** Texts, words and values for the frames' arguments, from the judge's one-line pairs. */
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { isStopWord } from '../../src/lib/text/language';

const PAIRS = join(import.meta.dirname, '../data/pairs');
/** The notation of the frames. */
const RESERVED = /[{}[\]$@%|~]/;
const AUXILIARY = {
  en: /^(.{3,40}?) (is|are|was|were|can|must|has|will) (.+)$/,
  de: /^(.{3,40}?) (ist|sind|wird|werden|läuft|liegt|liegen|hat|nutzt|muss|darf|braucht) ([^,]+)$/,
};

export type Language = keyof typeof AUXILIARY;

const lowered = (text: string): string =>
  text.replace(/^\p{L}+/u, (word) => (isStopWord(word.toLowerCase()) ? word.toLowerCase() : word));

export function corpusOf(language: Language): Record<string, string[]> {
  const facts = readdirSync(PAIRS)
    .sort()
    .map((name) => readFileSync(join(PAIRS, name), 'utf8'))
    .filter((file) => file.startsWith(`# lang: ${language}`))
    .flatMap((file) => [...file.matchAll(/^\w+: (.{15,130}?)\.?$/gm)].map(([, text]) => text!))
    .filter((text) => !RESERVED.test(text));
  const tokens = facts.map((fact) => fact.split(/[,;:]? /));
  const isWord = (word = ''): boolean =>
    /^\p{L}{3,}$/u.test(word) && !isStopWord(word.toLowerCase());
  const nouns = (words: string[], length: number): string[] =>
    words.flatMap((word, at) => {
      const next = words.slice(at + 1, at + 1 + length);
      return /^(?:the|an?|de[rnm]|die|das|für|for|mit)$/i.test(word) && next.every(isWord)
        ? next.join(' ') || []
        : [];
    });
  const parted = facts.flatMap((fact) => {
    const [, subject, verb, rest] = AUXILIARY[language].exec(lowered(fact)) ?? [];
    return subject ? { subject, verb, rest } : [];
  });
  const wh = language === 'en' ? ['', '', 'why ', 'since when '] : ['', '', 'warum ', 'seit wann '];
  const numbers = Array.from({ length: 400 }, (_, at) => String(1 + ((at * at) % (20 + at * 9))));
  return {
    Fact: facts,
    fact: [...facts, ...facts.map(lowered), ...facts.map(lowered)],
    remark: facts.filter((fact) => fact.length < 50).map(lowered),
    word: tokens.flatMap((words) => nouns(words, 1)),
    phrase: tokens.flatMap((words) => nouns(words, 2)),
    value: tokens.flat().filter((word) => /^[\w./:-]*[\d_/][\w./:-]*\w$|^`[^`]+`$/.test(word)),
    number: numbers,
    question: parted.map(
      ({ subject, verb, rest }, at) => `${wh[at % 4]}${verb} ${subject} ${rest}`,
    ),
    verbLast: parted.map(({ subject, verb, rest }) => `${subject} ${rest} ${verb}`),
  };
}
