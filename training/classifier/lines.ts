/** Reads a folder of labelled lines. */
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

export interface Example {
  text: string;
  context?: string;
  label: string;
  /** How much it counts in training. The default is 1. */
  weight?: number;
}

export interface Split {
  training: Example[];
  validation: Example[];
}

const LINE = /^([\w.-]+) \| (.+?)(?: <<< (.*))?$/;

export function readLines(file: string): Example[] {
  return readFileSync(file, 'utf8')
    .split(/\r?\n/)
    .flatMap((line, index) => {
      if (!line.trim() || line.startsWith('#')) return [];
      const [, label, text, context] = LINE.exec(line.replaceAll('\\n', '\v')) ?? [];
      if (!label || !text) throw new Error(`${file}:${index + 1} is not "label | text".`);
      const unescaped = (part: string): string => part.replaceAll('\v', '\n');
      return [{ label, text: unescaped(text), context: context && unescaped(context) }];
    });
}

/** Files named `v-*.txt` are held out, and no line of theirs is trained on. */
export function readFolder(folder: string): Split {
  const names = readdirSync(folder).filter((name) => name.endsWith('.txt'));
  const read = (held: boolean): Example[] =>
    names
      .filter((name) => name.startsWith('v-') === held)
      .sort()
      .flatMap((name) => readLines(join(folder, name)));
  const validation = read(true);
  const held = new Set(validation.map(({ text }) => text));
  return { training: read(false).filter(({ text }) => !held.has(text)), validation };
}
