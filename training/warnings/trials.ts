/** Puts every case to stores of three sizes, and collects the signals of the notes that come up. */
import { readdirSync, readFileSync } from 'node:fs';
import { seededRandom } from '../classifier/fit';
import {
  bearingOnPrompt,
  bearingOnStep,
  queryOfStep,
} from '../../src/lib/features/warnings/bearing';
import { bearingOnCode } from '../../src/lib/features/warnings/code';
import { bearingOnError } from '../../src/lib/features/warnings/errors';
import type { NetName, Readers } from '../../src/lib/features/warnings/learnt';
import type { Signals } from '../../src/lib/features/warnings/net';
import { Shelf } from '../../src/lib/features/warnings/shelf';
import type { Memory } from '../../src/lib/model/memory';
import type { Embedder } from '../../src/lib/model/ports';
import { prepareQuery } from '../../src/lib/search/search';
import { ANY, withNumbers } from '../../src/lib/store/queries/conditions';
import type { Case, Label, Project } from './data';
import { storeOf } from './store';

export interface Trial {
  net: NetName;
  label: Label;
  text: string;
  size: 'tiny' | 'own' | 'large';
  /** `right` is undefined for a note that counts neither way. */
  candidates: { signals: Signals; right: boolean | undefined; note: string }[];
}

const TINY = 4;
/** The share of the tiny stores that hold the note which shares the most words with the case. */
const LURED = 0.8;
/** The share of the trials that is also made without the embedder. */
const BY_WORDS = 0.5;
const PIECES_OF_CODE = 16;
const PROMPTS: Label[] = ['named', 'problem', 'needs', 'question', 'chore', 'work', 'unrelated'];
const STEPS: Label[] = ['named', 'problem', 'avoids', 'keeps', 'chore', 'work'];

/** This project's own source stands in for the ordinary edits of any other. */
function ordinaryCode(random: () => number): () => Case {
  const files = ['src/lib', 'bridge', 'tests/unit', 'training/judge'].flatMap((folder) =>
    readdirSync(folder, { recursive: true, encoding: 'utf8' })
      .filter((file) => /\.(?:ts|py|svelte)$/.test(file) && !file.includes('warnings'))
      .sort()
      .map((file) => `${folder}/${file}`),
  );
  return () => {
    const beside = files[Math.floor(random() * files.length)]!;
    const lines = readFileSync(beside, 'utf8').split('\n');
    const start = Math.floor((random() * lines.length) / 2);
    const text = lines.slice(start, start + 5 + Math.floor(60 * random() ** 2)).join('\n');
    return { label: 'code', beside, text, shunned: [], about: [] };
  };
}

/** The projects share one store, which is also the large one. `anywhere` is dealt out among them. */
export async function trialsOf(
  projects: Project[],
  anywhere: Case[],
  readers: Readers,
  embedder: Embedder,
): Promise<Trial[]> {
  const texts = projects.flatMap(({ notes }) => notes.map(({ text }) => text));
  const { store } = await storeOf(texts, embedder);
  const random = seededRandom(texts.length);
  const nextCode = ordinaryCode(random);
  const large = new Shelf(store, readers, ANY);
  const trials: Trial[] = [];
  let first = 1;
  for (const [place, { notes, cases }] of projects.entries()) {
    const numbers = notes.map((_, at) => first + at);
    first += notes.length;
    const own = new Shelf(store, readers, withNumbers(numbers));
    const guards = numbers.filter((_, at) => notes[at]!.shunned.length > 0);
    const edits = cases.some(({ label }) => label === 'edit');
    const dealt = anywhere.filter((_, at) => at % projects.length === place);
    const code = edits ? Array.from({ length: PIECES_OF_CODE }, nextCode) : [];

    for (const { label, text, beside = '', about, unsure = [] } of [...cases, ...dealt, ...code]) {
      const pool = guards.length > 0 && random() < 0.5 ? guards : numbers;
      const some = Array.from(
        { length: Math.floor(random() * TINY) + Number(about.length === 0) },
        () => pool[Math.floor(random() * pool.length)]!,
      );
      // A tiny store with only chance notes would teach that any shared word is a match.
      const near = beside ? [] : await bearingOnStep(own, { text, embedded: null });
      const lure = near[0] && random() < LURED ? [near[0].memory.number] : [];
      const few = withNumbers([...about.map((at) => numbers[at]!), ...some, ...lure]);
      const other = random() < 0.5 ? 'tiny' : 'large';
      const shelves = [
        ['own', own],
        [other, other === 'tiny' ? new Shelf(store, readers, few) : large],
      ] as const;
      for (const [size, shelf] of shelves) {
        const keep = (net: NetName, found: { memory: Memory; signals: Signals }[]): void => {
          const candidates = found.map(({ memory, signals }) => {
            const at = memory.number - numbers[0]!;
            // Another project may well have rejected the same thing, or hold an answer.
            const isUnsure = unsure.includes(at) || (about.length > 0 && !notes[at]);
            return {
              signals,
              right: isUnsure ? undefined : about.includes(at),
              note: memory.content,
            };
          });
          trials.push({ net, label, text, size, candidates });
        };
        if (beside) {
          keep('edit', bearingOnCode(shelf, beside, text));
          continue;
        }
        const bare = random() < BY_WORDS ? { text, embedded: null } : undefined;
        if (PROMPTS.includes(label)) {
          keep('prompt', await bearingOnPrompt(shelf, await prepareQuery(store, text), text));
          if (bare) keep('promptWords', await bearingOnPrompt(shelf, bare, text));
        }
        if (STEPS.includes(label) && guards.length > 0) {
          keep('plan', await bearingOnStep(shelf, await queryOfStep(shelf, text)));
          if (bare) keep('planWords', await bearingOnStep(shelf, bare));
        }
      }
    }
  }
  return trials;
}

/** The causes lie among the notes of some projects. */
export async function failureTrials(
  { notes, cases }: Pick<Project, 'notes' | 'cases'>,
  projects: Project[],
  readers: Readers,
  embedder: Embedder,
): Promise<Trial[]> {
  const texts = [...notes, ...projects.flatMap(({ notes }) => notes)].map(({ text }) => text);
  const shelf = new Shelf((await storeOf(texts, embedder)).store, readers, ANY);
  return cases.map(({ label, text, beside, about }) => ({
    net: 'failure',
    label,
    text,
    size: 'large',
    candidates: bearingOnError(shelf, beside!, text).map(({ memory, signals }) => ({
      signals,
      right: label === 'same' && about.includes(memory.number - 1),
      note: memory.content,
    })),
  }));
}
