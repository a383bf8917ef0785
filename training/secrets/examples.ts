/** Turns phrasings with slots into rows for the net. */
import { readdirSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { filled, inventor, readLines, type Case } from '../../bench/redaction/invented';
import { candidatesIn } from '../../src/lib/text/secrets/context';
import { isFunctionWord } from '../../src/lib/text/secrets/look';
import { HINT } from '../../src/lib/text/secrets/names';
import { overlaps } from '../../src/lib/text/spans';
import type { Row } from './fit';

const DATA = 'training/data/secrets';
/** One run of lines in so many is held out. Near twins follow each other, and stay on one side. */
const HELD_OUT = 12;
const RUN = 10;

/** What the unit tests hold the net to. None of it is held out, and it counts twice. */
const PROMISED = 'plain.txt';

export function readPhrasings(): { training: string[]; validation: string[] } {
  const read = (name: string): string[] => readLines(pathToFileURL(`${DATA}/${name}`));
  const lines = readdirSync(DATA)
    .filter((name) => name !== PROMISED)
    .flatMap(read);
  const isHeldOut = (place: number): boolean => Math.floor(place / RUN) % HELD_OUT === 0;
  return {
    training: [...lines.filter((_, at) => !isHeldOut(at)), ...read(PROMISED), ...read(PROMISED)],
    validation: lines.filter((_, at) => isHeldOut(at)),
  };
}

/** Fills each line once. `others` are notes to put around some, since a real note goes on. */
export function casesOf(lines: string[], random: () => number, others: string[] = []): Case[] {
  const pick = <T>(from: T[]): T => from[Math.floor(random() * from.length)]!;
  // The words of a value must tell that it is a name, but never that it is a password.
  const vocabulary = [...new Set(lines.join(' ').match(/(?<= )[a-z]{4,8}(?= )/g))].filter(
    (word) => !isFunctionWord(word) && !HINT.test(word),
  );
  const usual = inventor(random, vocabulary);
  const chosen = (): string => {
    const word = usual('words').split('-')[0]!;
    const cased = pick([word, word[0]!.toUpperCase() + word.slice(1)]);
    const digits = usual(`digits${pick([1, 2, 3, 4])}`);
    const spelt = cased.replace(/[aeio]/g, (vowel) =>
      pick([vowel, '4310@'[Math.floor(random() * 5)]!]),
    );
    const stem = pick([
      cased,
      spelt,
      cased,
      spelt,
      cased + pick(['_', '-', '']) + pick(['Pass', 'pass', 'Secret', 'pw']),
    ]);
    return stem + pick(['', '', '_', '-', '.', '&']) + digits + pick([...'!#?$x', '', '', '']);
  };
  const invent = (slot: string): string =>
    slot === 'password' && random() < 0.3 ? chosen() : usual(slot);
  const beside = (): string[] => (others.length > 0 && random() < 0.25 ? [pick(others)] : []);
  return lines.map((line) =>
    filled([...beside(), line, ...beside()].join(pick([' ', '\n', '\n\n', '\n- '])), invent),
  );
}

export function rowsOf({ text, secrets }: Case): Row[] {
  return [...candidatesIn(text)].map((value) => ({
    features: value.features,
    isSecret: secrets.some((secret) => overlaps(secret, value)),
  }));
}
