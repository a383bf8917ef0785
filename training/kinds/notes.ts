/** The judge's notes, with a letter for each of their statements. data/README.md explains the letters. */
import { readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { sentences } from '../../src/lib/text/statements';

export const DATA = join(import.meta.dirname, '../data');

export interface Note {
  project: string;
  content: string;
  /** Its main kind, as it was labelled for the judge. */
  kind: string;
  statements: { text: string; letter: string }[];
  held: boolean;
  /** The words of earlier notes that it outdates, and its own words that do so. */
  changes: { older: Note; old: string; cause: string }[];
}

const linesOf = (file: string): string[] =>
  readFileSync(join(DATA, file), 'utf8')
    .split('\n')
    .filter((line) => line && !line.startsWith('#'));

const unescaped = (text: string): string => text.replaceAll('\\n', '\n');

function notesIn(name: string, labels: string[]): Note[] {
  const byPlace = new Map(labels.map((label) => label.split(':') as [string, string]));
  const byNumber = new Map<string, Note>();
  const notes: Note[] = [];
  for (const line of linesOf(`${name}.txt`).map(unescaped)) {
    const [, older, old, cause] = /^ +outdates (\d+): (.*) ==> (.*)$/s.exec(line) ?? [];
    if (older)
      notes.at(-1)!.changes.push({ older: byNumber.get(older)!, old: old!, cause: cause! });
    const [, number, kind, content] = /^(\d+) (\w+) \| (.*)$/s.exec(line) ?? [];
    if (!number || !kind || !content) continue;
    const texts = sentences(content);
    const letters =
      byPlace.get(String(notes.length + 1)) ?? (kind === 'fact' ? 'f' : '?').repeat(texts.length);
    if (letters.length !== texts.length)
      throw new Error(
        `Note ${number} of ${name} has ${texts.length} statements, not "${letters}".`,
      );
    const statements = texts.map((text, at) => ({ text, letter: letters[at]! }));
    const held = name.startsWith('notes/v-');
    notes.push({ project: basename(name), content, kind, statements, held, changes: [] });
    byNumber.set(number, notes.at(-1)!);
  }
  return notes;
}

export function readNotes(): Note[] {
  const labels = new Map(
    linesOf('kinds/statements.labels').map((line) => {
      const [name, ...rest] = line.split(' ');
      return [name, rest];
    }),
  );
  const logged = ['notes', 'cases'].flatMap((folder) =>
    readdirSync(join(DATA, folder))
      .filter((file) => file.endsWith('.txt'))
      .sort()
      .map((file) => `${folder}/${file.slice(0, -4)}`)
      .flatMap((name) => notesIn(name, labels.get(name) ?? [])),
  );
  const written = linesOf('kinds/rejections.notes').map((line): Note => {
    const [letters, ...texts] = line.split(' | ');
    const statements = texts.map((text, at) => ({ text, letter: letters![at]! }));
    return {
      project: '',
      content: texts.join(' '),
      kind: 'rejection',
      statements,
      held: false,
      changes: [],
    };
  });
  return [...logged, ...written];
}
