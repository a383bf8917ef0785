/** Fills the frames of data/kinds with the same subjects and reasons for every kind, so that only the frame tells. */
import { join } from 'node:path';
import { seededRandom } from '../classifier/fit';
import { readLines, type Example } from '../classifier/lines';
import { groupBy } from '../../src/lib/shared/group';
import { DATA, type Note } from './notes';

const FILLINGS = 6;
const MAX_CLAUSE_CHARS = 110;

export function framedLines(notes: Note[]): Example[] {
  const random = seededRandom();
  const pick = (choices: string[]): string => choices[Math.floor(random() * choices.length)]!;
  const said = (letter: string): string[] =>
    notes
      .flatMap(({ statements, held }) => (held ? [] : statements))
      .filter(({ letter: own, text }) => own === letter && /^(?:It|The|They|Each) /.test(text))
      .map(({ text }) => text[0]!.toLowerCase() + text.slice(1).replace(/(?:[,;:] .*|\.)$/, ''))
      .filter((clause) => clause.length <= MAX_CLAUSE_CHARS && !clause.includes('{'));

  const lines = readLines(join(DATA, 'kinds/frames.lines'));
  const slots = groupBy(lines, ({ label }) => label);
  const fillers: Record<string, string[]> = {
    ...Object.fromEntries(
      [...slots].map(([name, own]) => [name, own.flatMap(({ text }) => text.split(' / '))]),
    ),
    WHY: said('w'),
    FACT: said('f'),
  };
  const filled = (frame: string): string =>
    frame.replace(/\{([^{}]*)\}/g, (_, slot: string) =>
      slot.includes('/') ? pick(slot.split('/')) : filled(pick(fillers[slot]!)),
    );
  return lines
    .filter(({ label }) => label !== label.toUpperCase())
    .flatMap(({ label, text }) => {
      // A frame with more choices gets more lines.
      const choices = text.split('/').length + (text.includes('{VERB}') ? 60 : 0);
      return Array.from({ length: FILLINGS + choices }, () => {
        const line = filled(text);
        return { label, text: line[0]!.toUpperCase() + line.slice(1) + pick(['.', '.', '']) };
      });
    });
}
