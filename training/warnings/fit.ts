/** npx tsx training/warnings/fit.ts [--nets] [--errors]: trains all that warnings learn. */
import { readFileSync, writeFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { readersOf, type NetName } from '../../src/lib/features/warnings/learnt';
import { fit } from '../classifier/fit';
import { readLines } from '../classifier/lines';
import { readAnywhere, readFailures, readProjects, type Project } from './data';
import { loadEmbedder } from './embedder';
import { gated, listErrors, ratesOf, rowsOf, SHAPES } from './gates';
import { fitNet } from './nets';
import { commonStems, fitReaders } from './readers';
import { failureTrials, trialsOf, type Trial } from './trials';

const OUT = 'src/lib/features/warnings';
const TRIALS = 'node_modules/.cache/warnings/trials.json';
const HEADINGS = { size: 2_000, epochs: 30 };
const FOLDS = 2;
const PROJECTS_PER_STORE = 7;

/**
 * The nets must see the readers as they are on new text. So each fold of the training projects is
 * read by readers that were trained on the others. The last fold is the one that is held out.
 */
async function collect(): Promise<Record<'training' | 'heldOut', Trial[]>> {
  const [embedder, common] = [await loadEmbedder(), commonStems()];
  const [projects, anywhere, failures] = [readProjects(), readAnywhere(), readFailures()];
  const foldOf = (project: Project, place: number): number =>
    project.heldOut ? FOLDS : place % FOLDS;
  const foldOfLine = (place: number): number => place % (FOLDS + 1);
  const causes = failures.cases.flatMap(({ label, about }) => (label === 'same' ? about : []));
  const folds: Trial[][] = [];
  for (let fold = 0; fold <= FOLDS; fold++) {
    const teaches = (own: number): boolean => own !== fold && own !== FOLDS;
    const weights = fitReaders(
      common,
      projects.filter((project, place) => teaches(foldOf(project, place))),
      anywhere.filter((_, place) => teaches(foldOfLine(place))),
      [...new Set(causes)].flatMap((at) =>
        teaches(foldOfLine(at)) ? failures.notes[at]!.text : [],
      ),
    );
    if (fold === FOLDS)
      writeFileSync(`${OUT}/readers.weights.json`, `${JSON.stringify(weights)}\n`);
    const readers = readersOf(weights);
    const own = projects.filter((project, place) => foldOf(project, place) === fold);
    const lines = anywhere.filter((_, place) => foldOfLine(place) === fold);
    const cases = failures.cases.filter(({ about }, at) => foldOfLine(about[0] ?? at) === fold);
    const trials = await failureTrials({ ...failures, cases }, own.slice(-6), readers, embedder);
    const stores = Math.ceil(own.length / PROJECTS_PER_STORE);
    for (let store = 0; store < stores; store++) {
      const dealt = <T>(all: T[]): T[] => all.filter((_, place) => place % stores === store);
      trials.push(...(await trialsOf(dealt(own), dealt(lines), readers, embedder)));
    }
    folds.push(trials);
    console.log(`Fold ${fold + 1} of ${FOLDS + 1}: ${trials.length} trials`);
  }
  const split = { training: folds.slice(0, FOLDS).flat(), heldOut: folds[FOLDS]! };
  writeFileSync(TRIALS, JSON.stringify(split));
  return split;
}

const { values } = parseArgs({
  options: { nets: { type: 'boolean' }, errors: { type: 'boolean' } },
});
const { training, heldOut } = values.nets
  ? (JSON.parse(readFileSync(TRIALS, 'utf8')) as Awaited<ReturnType<typeof collect>>)
  : await collect();

// Headings are conventions, so a word that only one has counts too.
const lines = readLines('training/data/warnings/headings.txt');
const headings = fit([...lines, ...lines], HEADINGS);
writeFileSync(`${OUT}/headings.weights.json`, `${JSON.stringify(headings)}\n`);

const nets = (Object.keys(SHAPES) as NetName[]).map((name) => {
  const [own, held] = [training, heldOut].map((all) => all.filter(({ net }) => net === name));
  const net = gated(name, fitNet(rowsOf(own!), SHAPES[name]), own!);
  console.log(`${name}, gate ${net.gate}: how often it tells the right note, or else is quiet`);
  console.table({ training: ratesOf(net, own!), 'held out': ratesOf(net, held!) });
  if (values.errors) listErrors(net, own!);
  return [name, net] as const;
});
writeFileSync(`${OUT}/nets.weights.json`, `${JSON.stringify(Object.fromEntries(nets))}\n`);
