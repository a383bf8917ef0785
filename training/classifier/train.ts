/** npx tsx training/classifier/train.ts FOLDER OUT.weights.json [--size N] [--errors] */
import { writeFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { DEFAULTS, fit } from './fit';
import { readFolder } from './lines';
import { calibrated, report } from './measure';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { size: { type: 'string' }, errors: { type: 'boolean' } },
});
const [folder, out] = positionals;
if (!folder || !out) throw new Error('Give the folder of labelled lines, and the file to write.');
const size = Number(values.size ?? DEFAULTS.size);
if (!(size > 0)) throw new Error('--size takes the number of features to keep.');

const { training, validation } = readFolder(folder);
if (training.length === 0 || validation.length === 0)
  throw new Error(`${folder} needs lines to train on, and held-out ones in files named v-*.txt.`);
const weights = calibrated(fit(training, { size }), validation);
writeFileSync(out, `${JSON.stringify(weights)}\n`);
console.log(`Trained on ${training.length} lines, and wrote ${out}.`);
report(weights, validation, values.errors);
