/** Trains what reads a single text: the two taggers and the classifiers. */
import type { ReaderWeights } from '../../src/lib/features/warnings/learnt';
import { stemOf, tellingTermsOf } from '../../src/lib/features/warnings/words';
import { overlaps, textOf } from '../../src/lib/text/spans';
import { statementsIn } from '../../src/lib/text/statements';
import { fit } from '../classifier/fit';
import type { Example } from '../classifier/lines';
import { readLogs, readSpareQuestions, readStances, type Case, type Project } from './data';
import { filled } from './frames';
import { fitTagger } from './tagger';

const GROUPS = 20;
const LEAST_PROJECTS = 3;
const SHORT = 100;
const RULE_FILES = /^(?:rules|plain|own-rule)-/;

/** Groups the stems by the logarithm of how many notes have them, if several projects do. */
export function commonStems(): string[] {
  const counts = new Map<string, { projects: number; uses: number }>();
  for (const log of readLogs()) {
    const seen = new Set<string>();
    for (const stem of tellingTermsOf(log).map(stemOf)) {
      const { projects, uses } = counts.get(stem) ?? { projects: 0, uses: 0 };
      counts.set(stem, { projects: projects + Number(!seen.has(stem)), uses: uses + 1 });
      seen.add(stem);
    }
  }
  const groups = Array.from({ length: GROUPS }, (): string[] => []);
  for (const [stem, { projects, uses }] of counts) {
    const rarity = 1 - Math.log(Math.min(uses, 8 * projects) / 3) / Math.log(200);
    if (projects >= LEAST_PROJECTS)
      groups[Math.min(GROUPS - 1, Math.max(0, Math.floor(rarity * GROUPS)))]!.push(stem);
  }
  return groups.map((stems) => stems.sort().join(' '));
}

function banExamples(projects: Project[]): Example[] {
  return projects
    .filter(({ name }) => RULE_FILES.test(name))
    .flatMap(({ notes }) => notes)
    .flatMap(({ text, shunned }) =>
      statementsIn(text).map((span) => ({
        text: textOf(text, span),
        label: shunned.some((own) => overlaps(own, span)) ? 'ban' : 'other',
      })),
    );
}

export function fitReaders(
  common: string[],
  projects: Project[],
  anywhere: Case[],
  failures: string[],
): ReaderWeights {
  const cases = [...projects.flatMap(({ cases }) => cases), ...anywhere];
  const labelled = (...labels: Case['label'][]): Case[] =>
    cases.filter(({ label }) => labels.includes(label));
  const notes = projects.flatMap(({ notes }) => notes.filter(({ annotated }) => annotated));
  // Most notes shun nothing. A sample of those is enough.
  const sample = notes.filter(({ shunned }, place) => shunned.length > 0 || place % 4 === 0);
  const stances = readStances().map((stance) => ({ ...stance, weight: 2 }));
  return {
    common,
    steps: fitTagger(
      [
        ...stances,
        ...filled('step', projects),
        ...labelled('avoids').map((step) => ({ ...step, weight: 2 })),
        ...labelled('named', 'keeps', 'work').map((step) => ({ ...step, weight: 0.5 })),
      ],
      false,
    ),
    notes: fitTagger(
      // The long notes would drown the plain ways to forbid something.
      [...sample, ...filled('note', projects)].map((note) => ({
        ...note,
        weight: note.shunned.length > 0 && note.text.length < SHORT ? 3 : 1,
      })),
      true,
    ),
    chores: fit(
      [
        ...labelled('chore', 'unrelated').map(({ text }) => ({
          text,
          label: 'chore',
          weight: 1.5,
        })),
        ...labelled('named', 'problem', 'needs', 'question').map(({ text }) => ({
          text,
          label: 'other',
        })),
        ...readSpareQuestions().map((text) => ({ text, label: 'other', weight: 0.6 })),
      ],
      { size: 6_000 },
    ),
    stances: fit(
      [...stances, ...labelled('avoids', 'named', 'work')].map(({ text, shunned }) => ({
        text,
        label: shunned.length > 0 ? 'avoids' : 'other',
      })),
      { size: 3_000, caution: 0.3 },
    ),
    bans: fit(banExamples(projects), { size: 2_000, caution: 0.3 }),
    failures: fit(
      [
        ...failures.map((text) => ({ text, label: 'failure', weight: 5 })),
        ...sample
          .filter((_, place) => place % 3 === 0)
          .map(({ text }) => ({ text, label: 'other' })),
      ],
      { size: 1_500 },
    ),
  };
}
