/** npx tsx training/kinds/train.ts [--errors] */
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fit } from '../classifier/fit';
import { calibrated, report } from '../classifier/measure';
import { kindExamples, partExamples } from './examples';
import { fitKinds, SETTINGS } from './fit';
import { readNotes } from './notes';

const notes = readNotes();
const parts = partExamples(notes);
for (const [name, weights, { validation }] of [
  ['kinds', fitKinds(notes), kindExamples(notes)],
  ['parts', calibrated(fit(parts.training, { ...SETTINGS, size: 5_000 }), parts.validation), parts],
] as const) {
  const file = join(import.meta.dirname, `../../src/lib/model/${name}.weights.json`);
  writeFileSync(file, `${JSON.stringify(weights)}\n`);
  console.log(`${name}:`);
  report(weights, validation, process.argv.includes('--errors'));
}
