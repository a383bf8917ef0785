/**
 * Collects the trials of one fold, in a process of its own. The nets must see the readers and the
 * kinds as they are on new text, so those are trained on the other folds. The last is held out.
 */
import { writeFileSync } from 'node:fs';
import { readersOf } from '../../src/lib/features/warnings/learnt';
import kindWeights from '../../src/lib/model/kinds.weights.json';
import { fitKinds } from '../kinds/fit';
import { readNotes } from '../kinds/notes';
import { readAnywhere, readFailures, readProjects, type Project } from './data';
import { loadEmbedder } from './embedder';
import { FOLDS, OUT, trialsFile } from './places';
import { commonStems, fitReaders } from './readers';

const PROJECTS_PER_STORE = 7;

const fold = Number(process.argv[2]);
const [projects, anywhere, failures] = [readProjects(), readAnywhere(), readFailures()];
const foldOf = (project: Project, place: number): number =>
  project.heldOut ? FOLDS : place % FOLDS;
const foldOfLine = (place: number): number => place % (FOLDS + 1);
const teaches = (own: number): boolean => own !== fold && own !== FOLDS;

const own = projects.filter((project, place) => foldOf(project, place) === fold);
const names = own.map(({ name }) => name);
// The product takes these weights when it is loaded, so it is loaded after them.
if (fold < FOLDS) Object.assign(kindWeights, fitKinds(readNotes(), names));
const { failureTrials, trialsOf } = await import('./trials');

const causes = failures.cases.flatMap(({ label, about }) => (label === 'same' ? about : []));
const weights = fitReaders(
  commonStems(),
  projects.filter((project, place) => teaches(foldOf(project, place))),
  anywhere.filter((_, place) => teaches(foldOfLine(place))),
  [...new Set(causes)].flatMap((at) => (teaches(foldOfLine(at)) ? failures.notes[at]!.text : [])),
);
if (fold === FOLDS) writeFileSync(`${OUT}/readers.weights.json`, `${JSON.stringify(weights)}\n`);

const [readers, embedder] = [readersOf(weights), await loadEmbedder()];
const lines = anywhere.filter((_, place) => foldOfLine(place) === fold);
const cases = failures.cases.filter(({ about }, at) => foldOfLine(about[0] ?? at) === fold);
const trials = await failureTrials({ ...failures, cases }, own.slice(-6), readers, embedder);
const stores = Math.ceil(own.length / PROJECTS_PER_STORE);
for (let store = 0; store < stores; store++) {
  const dealt = <T>(all: T[]): T[] => all.filter((_, place) => place % stores === store);
  trials.push(...(await trialsOf(dealt(own), dealt(lines), readers, embedder)));
}
const rounded = (_: string, value: unknown): unknown =>
  typeof value === 'number' ? Number(value.toFixed(3)) : value;
writeFileSync(trialsFile(fold), JSON.stringify(trials, rounded));
console.log(`Fold ${fold + 1} of ${FOLDS + 1}: ${trials.length} trials`);
