/** npx tsx training/kinds/train.ts [--errors] */
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fit } from '../classifier/fit';
import { calibrated, report } from '../classifier/measure';
import { kindExamples, partExamples } from './examples';
import { readNotes } from './notes';

/** Most kinds show in a statement's first words. */
const SETTINGS = {
  epochs: 6,
  rate: 1,
  caution: 0.3,
  emphasis: { opening: 4, word: 2, next: 1.5, triple: 0.7, ending: 0.7, near: 0.6, gram: 0.5 },
};

const notes = readNotes();
for (const [name, { training, validation }, size] of [
  ['kinds', kindExamples(notes), 20_000],
  ['parts', partExamples(notes), 5_000],
] as const) {
  const weights = calibrated(fit(training, { ...SETTINGS, size }), validation);
  const file = join(import.meta.dirname, `../../src/lib/model/${name}.weights.json`);
  writeFileSync(file, `${JSON.stringify(weights)}\n`);
  console.log(`${name}: trained on ${training.length} examples.`);
  report(weights, validation, process.argv.includes('--errors'));
}
