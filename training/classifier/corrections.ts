/** npx tsx training/classifier/corrections.ts [--errors] */
import { writeFileSync } from 'node:fs';
import { readingsOf } from '../../src/lib/features/suggestions/readings';
import { fit } from './fit';
import { readFolder } from './lines';
import { calibrated, report } from './measure';

const OUT = 'src/lib/features/suggestions/corrections.weights.json';

const { training, validation } = readFolder('training/data/corrections');
// Where a prompt holds no lesson, none of its sentences does.
const read = training.flatMap(({ label, text }) =>
  (label === 'lasting' ? [text] : readingsOf(text)).map((text) => ({ label, text })),
);
const weights = calibrated(fit(read, { size: 10_000 }), validation);
writeFileSync(OUT, `${JSON.stringify(weights)}\n`);
console.log(`Trained on ${training.length} prompts, and wrote ${OUT}.`);
report(weights, validation, process.argv.includes('--errors'));
