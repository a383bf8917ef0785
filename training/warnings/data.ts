/** Reads `training/data/warnings`, whose README has the formats. */
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { readHistoryFile } from '../../bench/eval/training-files';
import type { Span } from '../../src/lib/text/spans';

const DATA = 'training/data';
/** Of the one-line histories, every so many are used. */
const HISTORY_STRIDE = 4;
const NAMES_PER_PROJECT = 2;

/** A text with the parts that it shuns. */
export interface Marked {
  text: string;
  shunned: Span[];
}

export type Label =
  | 'named'
  | 'problem'
  | 'avoids'
  | 'keeps'
  | 'needs'
  | 'question'
  | 'chore'
  | 'work'
  | 'unrelated'
  | 'edit'
  | 'code'
  | 'same'
  | 'other';

export interface Case extends Marked {
  label: Label;
  /** The edit's file, or the command that failed. */
  beside?: string;
  /** The places of the notes that it is about, and of those that count neither way. */
  about: number[];
  unsure?: number[];
}

export interface Project {
  name: string;
  heldOut: boolean;
  /** `annotated` is false for a rule or rejection whose words nobody marked. */
  notes: (Marked & { annotated: boolean })[];
  cases: Case[];
}

const unescape = (text: string): string => text.replaceAll('\\n', '\n');
const linesOf = (path: string): string[] =>
  readFileSync(path, 'utf8')
    .split(/\r?\n/)
    .map((line) => line.trim())
    .filter((line) => line && !line.startsWith('#'));
const plain = (text: string): Marked => ({ text, shunned: [] });

function fields(line: string): [key: string, rest: string] {
  const at = line.indexOf(' | ');
  if (at < 0) throw new Error(`Expected "label | text": ${line}`);
  return [line.slice(0, at), line.slice(at + 3)];
}

export function marked(braced: string): Marked {
  const found = plain('');
  braced.split(/[{}]/).forEach((part, place) => {
    const start = found.text.length;
    if (place % 2 === 1) found.shunned.push({ start, end: start + part.length });
    found.text += part;
  });
  return found;
}

function caseOf(label: string, rest: string, about: number[]): Case {
  if (!['edit', 'code', 'same', 'other'].includes(label))
    return { ...marked(rest), label: label as Label, about };
  const [beside, text] = fields(rest);
  return { ...plain(unescape(text)), label: label as Label, beside, about };
}

function readLog(name: string): Pick<Project, 'notes' | 'cases'> {
  const log: Pick<Project, 'notes' | 'cases'> = { notes: [], cases: [] };
  const path = `${DATA}/notes/${name}.txt`;
  for (const line of existsSync(path) ? linesOf(path) : []) {
    const [, kind, text] = /^\d+ (\w+) \| (.+)/.exec(line) ?? [];
    if (text) log.notes.push({ ...plain(unescape(text)), annotated: !/^r/.test(kind!) });
    if (line.startsWith('? '))
      log.cases.push({ ...plain(line.slice(2)), label: 'question', about: [], unsure: [] });
    const [, standing, number] = /^(current|stale) (\d+):/.exec(line) ?? [];
    if (number) log.cases.at(-1)![standing === 'current' ? 'about' : 'unsure']!.push(+number - 1);
  }
  return log;
}

function readProject(name: string): Project {
  const { notes, cases } = readLog(name);
  let about: number[] = [];
  for (const [key, rest] of linesOf(`${DATA}/warnings/projects/${name}.txt`).map(fields)) {
    if (key === 'note') about = [notes.push({ ...marked(rest), annotated: true }) - 1];
    else if (key.startsWith('about ')) {
      about = key.match(/\d+/g)!.map((number) => +number - 1);
      for (const note of about.map((place) => notes[place]!)) {
        note.annotated = true;
        for (const words of rest.split(' ; ')) {
          const start = note.text.indexOf(words);
          if (start >= 0) note.shunned.push({ start, end: start + words.length });
        }
      }
    } else cases.push(caseOf(key, rest, ['chore', 'work', 'code'].includes(key) ? [] : about));
  }
  return { name, heldOut: name.startsWith('v-'), notes, cases: [...cases, ...byName(notes)] };
}

const ASKING = [
  'what do we know about NAME',
  'NAME is acting up again, can you have a look?',
  'Where did we get to with NAME?',
  'I need to change how NAME works. Anything I should know first?',
  'why does NAME fail',
  'Pick up the work on NAME.',
  'NAME settings',
];

/** Prompts that ask about a symbol, path or ticket by its name. */
function byName(notes: Marked[]): Case[] {
  const names = notes.flatMap(
    ({ text }) =>
      /`([\w.:/]*[_/.:][\w.:/]{4,})`|\b([A-Z]+-\d{3})\b/.exec(text)?.slice(1).find(Boolean) ?? [],
  );
  return [...new Set(names)].slice(0, NAMES_PER_PROJECT).map((name) => ({
    ...plain(ASKING[name.length % ASKING.length]!.replace('NAME', name)),
    label: 'needs',
    about: notes.flatMap(({ text }, place) => (text.includes(name) ? place : [])),
  }));
}

/** The sections of a file in `bench/hooks`, by their headings. */
function sectionsOf(file: string): Map<string, string[]> {
  const [, ...sections] = readFileSync(`bench/hooks/${file}`, 'utf8').split(/^# /m);
  return new Map(
    sections.map((text) => text.trim().split(/\r?\n/)).map(([name, ...lines]) => [name!, lines]),
  );
}

/** Stores of one-line facts, with questions and tasks that a fact answers. */
function readHistories(): Project[] {
  const tasks = sectionsOf('tasks.txt');
  const held = linesOf(`${DATA}/validation.txt`);
  return namesIn('histories').flatMap((name, place) => {
    const heldOut = held.includes(`histories/${name}.txt`);
    if (place % HISTORY_STRIDE > 0 && !tasks.has(name) && !heldOut) return [];
    const { facts, questions } = readHistoryFile(`${DATA}/histories/${name}.txt`);
    const replaced = facts.filter(({ label }) => label === 'update').map(({ of }) => of);
    const kept = facts.filter(({ id, label }) => label !== 'duplicate' && !replaced.includes(id));
    const asked = (label: Label, text: string, ids: unknown[]): Case => ({
      ...plain(text),
      label,
      about: kept.flatMap(({ id }, at) => (ids.includes(id) ? at : [])),
    });
    const cases = [
      ...questions.map(({ query, current }) => asked('question', query, current)),
      ...(tasks.get(name) ?? [])
        .map(fields)
        .map(([ids, text]) => asked('needs', text, ids.split(' '))),
    ].filter(({ about }) => about.length > 0);
    const notes = kept.map(({ text }) => ({ ...plain(text), annotated: false }));
    return { name, heldOut, notes, cases };
  });
}

/** The questions of the histories that are no store here. They only teach what is not a chore. */
export function readSpareQuestions(): string[] {
  const used = readHistories().map(({ name }) => name);
  return namesIn('histories')
    .filter((name) => !used.includes(name))
    .flatMap((name) => readHistoryFile(`${DATA}/histories/${name}.txt`).questions)
    .map(({ query }) => query);
}

const namesIn = (folder: string): string[] =>
  readdirSync(`${DATA}/${folder}`)
    .flatMap((file) => /(.+)\.txt$/.exec(file)?.[1] ?? [])
    .sort();

export const readProjects = (): Project[] => [
  ...namesIn('warnings/projects').map(readProject),
  ...readHistories(),
];

/** The notes of every project that is not held out, for telling common words from rare ones. */
export const readLogs = (): string[] =>
  namesIn('notes')
    .filter((name) => !name.startsWith('v-'))
    .map((name) =>
      readLog(name)
        .notes.map(({ text }) => text)
        .join('\n'),
    );

export const readStances = (): Marked[] => linesOf(`${DATA}/warnings/stances.txt`).map(marked);

export const readFrames = (sort: 'step' | 'note'): string[] =>
  linesOf(`${DATA}/warnings/frames.txt`)
    .map(fields)
    .flatMap(([key, frame]) => (key === sort ? frame : []));

/** What needs no memory in any project. */
export const readAnywhere = (): Case[] => [
  ...linesOf(`${DATA}/warnings/anywhere.txt`).map((line) => caseOf(...fields(line), [])),
  ...[...sectionsOf('unrelated-tuning.txt').values()]
    .flat()
    .map((text): Case => ({ ...plain(text), label: 'unrelated', about: [] })),
];

export function readFailures(): Pick<Project, 'notes' | 'cases'> {
  const { notes, cases }: Pick<Project, 'notes' | 'cases'> = { notes: [], cases: [] };
  for (const [key, rest] of linesOf(`${DATA}/warnings/failures.txt`).map(fields)) {
    if (key === 'note') notes.push({ ...plain(rest), annotated: false });
    else if (key === 'anywhere') cases.push(caseOf('other', rest, []));
    else cases.push(caseOf(key, rest, [notes.length - 1]));
  }
  return { notes, cases };
}
