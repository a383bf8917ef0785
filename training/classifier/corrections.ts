/** npx tsx training/classifier/corrections.ts [--errors] */
import { writeFileSync } from 'node:fs';
import { readingsOf } from '../../src/lib/features/suggestions/readings';
import { fit } from './fit';
import { readFolder } from './lines';
import { calibrated, report } from './measure';

const OUT = 'src/lib/features/suggestions/corrections.weights.json';
/** Parts of words mostly tell a prompt's subject, which says nothing of whether it lasts. */
const SETTINGS = {
  size: 10_000,
  caution: 0.1,
  emphasis: { word: 2, next: 1.5, gram: 0.2, ending: 0.2 },
};

const { training, validation } = readFolder('training/data/corrections');
// Where a prompt holds no lesson, none of its sentences does.
const read = training.flatMap(({ label, text }) =>
  readingsOf(text)
    .slice(0, label === 'lasting' ? 1 : undefined)
    .map((text) => ({ label, text })),
);
const weights = calibrated(fit(read, SETTINGS), validation);
writeFileSync(OUT, `${JSON.stringify(weights)}\n`);
console.log(`Trained on ${training.length} prompts, and wrote ${OUT}.`);
report(weights, validation, process.argv.includes('--errors'));
