/** Turns the labelled notes into examples for the two classifiers. */
import { join } from 'node:path';
import { readFolder, readLines, type Example, type Split } from '../classifier/lines';
import { framedLines } from './frames';
import { DATA, type Note } from './notes';

const KINDS: Record<string, string> = {
  f: 'fact',
  p: 'fact',
  d: 'decision',
  r: 'rule',
  s: 'status',
  t: 'rejection',
  b: 'rejection',
  v: 'rejection',
};
const PARTS: Record<string, string> = {
  p: 'problem',
  t: 'tried',
  w: 'why',
  v: 'outcome',
  b: 'whole',
};

/** The written lines hold the wordings that the notes lack. */
const WRITTEN_WEIGHT = 1.5;
/** Five of six statements in the notes are plain facts. */
const FACT_WEIGHT = 0.8;

export const WRITTEN = readFolder(join(DATA, 'kinds'));

function split(notes: Note[], examplesOf: (note: Note, place: number) => Example[]): Split {
  const side = (held: boolean): Example[] =>
    notes.filter((note) => note.held === held).flatMap(examplesOf);
  return { training: side(false), validation: side(true) };
}

/** A reason alone reads like a fact, so it is left out, unless it also ends the story. */
export function statementExamples(notes: Note[]): Split {
  return split(notes, ({ statements, held }) =>
    statements.flatMap(({ text, letter }, at) => {
      const ends = letter === 'w' && !held && at === statements.length - 1 && /, so /.test(text);
      const label = ends ? 'rejection' : KINDS[letter];
      return label ? { text, label, weight: label === 'fact' ? FACT_WEIGHT : 1 } : [];
    }),
  );
}

export function kindExamples(notes: Note[]): Split {
  const { training, validation } = statementExamples(notes);
  const written = WRITTEN.training.map((line) => ({ ...line, weight: WRITTEN_WEIGHT }));
  return {
    training: [...training, ...written, ...framedLines(notes)],
    validation: [...validation, ...WRITTEN.validation],
  };
}

/** Each statement, as seen from a neighbour that is part of a rejection. */
export function partExamples(notes: Note[]): Split {
  const facts = notes.filter(({ kind, held }) => kind === 'fact' && !held);
  const rejections = notes.filter(({ statements }) =>
    statements.some(({ letter }) => PARTS[letter]),
  );
  const { training, validation } = split(rejections, ({ statements, held }, place) => {
    // In a longer note, anything can stand beside a rejection.
    const stranger = (step: number): Note['statements'] =>
      held
        ? []
        : [{ text: facts[(place * step) % facts.length]!.statements[0]!.text, letter: 'f' }];
    const before = place % 3 === 0 ? stranger(7) : [];
    const all = [...before, ...statements, ...(place % 3 === 1 ? stranger(11) : [])];
    // The verdict often comes before the reason.
    const at = all.findIndex(({ letter }, at) => letter === 'w' && all[at + 1]?.letter === 'v');
    if (!held && at >= 0 && place % 2) all.splice(at, 2, all[at + 1]!, all[at]!);
    return all.flatMap(({ text, letter }, at) => {
      const [after, before] = [at - 1, at + 1].map((other) => PARTS[all[other]?.letter ?? '']);
      const contexts = [
        after && `after ${after}`,
        before && `before ${before}`,
        PARTS[letter] && letter !== 'p' && 'alone',
      ];
      const label = PARTS[letter] ?? 'other';
      return letter === '?'
        ? []
        : contexts.flatMap((context) => (context ? { text, context, label } : []));
    });
  });
  const problems = readLines(join(DATA, 'kinds/problems.lines')).flatMap((line) =>
    ['before tried', 'before whole'].map((context) => ({ ...line, context, weight: 2 })),
  );
  const wholes = WRITTEN.training
    .filter(({ label }) => label === 'rejection')
    .flatMap(({ text }) => {
      // Without a reason or a result, it only names the approach.
      const label = /[,:;] |\b(?:because|as|since|after|weil)\b/.test(text) ? 'whole' : 'tried';
      return ['alone', 'after whole'].map((context) => ({ text, label, context }));
    });
  return { training: [...training, ...problems, ...wholes], validation };
}
