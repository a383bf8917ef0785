/**
 * Phrasings with invented secrets. A file has one on each line, with `⏎` for a line break and a slot
 * such as `‹hex32›` for a secret or `⟦hex7⟧` for a harmless value. Values are made at run time, so no
 * scanner finds one here.
 */
import { readFileSync } from 'node:fs';
import type { Span } from '../../src/lib/text/spans';
import { seeded } from '../random';

export interface Case {
  text: string;
  secrets: Span[];
}

const LOWER = 'abcdefghijklmnopqrstuvwxyz';
const UPPER = LOWER.toUpperCase();
const DIGITS = '0123456789';
const ALPHANUMERIC = LOWER + UPPER + DIGITS;
const ALPHABETS: Record<string, string> = {
  alnum: ALPHANUMERIC,
  base: `${ALPHANUMERIC}+/`,
  digits: DIGITS,
  hex: `${DIGITS}abcdef`,
  letters: LOWER + UPPER,
  lower: LOWER + DIGITS,
  symbols: `${ALPHANUMERIC}!@#$%^&*_-+`,
  upper: UPPER + DIGITS,
  url: `${ALPHANUMERIC}_-`,
};
const WORDS =
  `autumn badger candle dolphin engine falcon garden harbor island jungle kitten lantern marble
  nebula orchid pepper quartz rocket saddle tiger velvet walnut yellow zebra sommer blume drache
  kaffee wolke fenster`.split(/\s+/);
const LEET: Record<string, string> = { a: '4', e: '3', i: '1', o: '0', s: '$' };

export function readLines(name: string | URL): string[] {
  return readFileSync(new URL(name, import.meta.url), 'utf8')
    .split('\n')
    .filter(Boolean)
    .map((line) => line.replaceAll('⏎', '\n'));
}

export function readCases(name: string | URL, seed: number): Case[] {
  const invent = inventor(seeded(seed));
  return readLines(name).map((line) => filled(line, invent));
}

export function filled(line: string, invent: (slot: string) => string): Case {
  const secrets: Span[] = [];
  let grown = 0;
  const text = line.replace(/‹.+?›|⟦.+?⟧/g, (slot, at: number) => {
    const value = invent(slot.slice(1, -1));
    if (slot.startsWith('‹')) secrets.push({ start: at + grown, end: at + grown + value.length });
    grown += value.length - slot.length;
    return value;
  });
  return { text, secrets };
}

/** A slot joins its parts with `+`. Each is an alphabet with a length, a style, or a literal. */
export function inventor(random: () => number, words = WORDS): (slot: string) => string {
  const pick = (from: string | string[]): string => from[Math.floor(random() * from.length)]!;
  const run = (alphabet: string, length: number): string =>
    Array.from({ length }, () => pick(alphabet)).join('');
  const word = (): string => pick(words);
  const capital = (): string => word().replace(/^./, (first) => first.toUpperCase());
  const passwords = [
    () => word() + run(DIGITS, 2),
    () => `${capital()}20${run(DIGITS, 2)}${pick('!#$')}`,
    () => capital() + capital() + run(DIGITS, 2),
    () => `${capital()}-${capital()}-${run(DIGITS, 2)}`,
    () => `${capital()}${pick('&@#_')}${word()}${run(DIGITS, 1)}`,
    () => (capital() + word()).replace(/[aeios]/g, (letter) => LEET[letter]!),
    () => run(ALPHANUMERIC, 12),
    () => run(ALPHANUMERIC, 20),
    () => run(ALPHABETS.symbols!, 16),
  ];
  const styles: Record<string, () => string> = {
    password: () => passwords[Math.floor(random() * passwords.length)]!(),
    words: () => [word(), word(), word(), word()].join('-'),
    spaced: () => [word(), word(), word(), word()].join(' '),
    uuid: () => [8, 4, 4, 4, 12].map((length) => run(ALPHABETS.hex!, length)).join('-'),
  };
  const make = (part: string): string => {
    const [, alphabet = '', length] = /^([a-z]+)(\d+)$/.exec(part) ?? [];
    const letters = ALPHABETS[alphabet];
    return letters ? run(letters, Number(length)) : (styles[part]?.() ?? part);
  };
  return (slot) => slot.split('+').map(make).join('');
}

/** Whether any six characters of a secret are left that the rest of the text does not have. */
export function leaks({ text, secrets }: Case, redacted: string): boolean {
  return secrets.some(({ start, end }) => {
    const rest = `${text.slice(0, start)} ${text.slice(end)}`;
    const size = Math.min(6, end - start);
    const pieces = Array.from({ length: end - start - size + 1 }, (_, at) =>
      text.slice(start + at, start + at + size),
    );
    return pieces.some((piece) => redacted.includes(piece) && !rest.includes(piece));
  });
}
