/** npx tsx training/secrets/train.ts [--errors]. training/README.md says what it learns from. */
import { writeFileSync } from 'node:fs';
import { seeded } from '../../bench/random';
import { filledLines, packageDocs } from '../../bench/redaction/package-docs';
import { candidatesIn, type Candidate } from '../../src/lib/text/secrets/context';
import { createScorer, GATES, passes } from '../../src/lib/text/secrets/net';
import { overlaps } from '../../src/lib/text/spans';
import { casesOf, readPhrasings, rowsOf } from './examples';
import { fit, type Row } from './fit';
import { documents, notes } from './harmless';

const OUT = 'src/lib/text/secrets/net.weights.json';
/** Each time with other values. */
const FILLINGS = 5;

const random = seeded(1);
const { training, validation } = readPhrasings();
const surroundings = training.filter((line) => !line.includes('‹'));

/** The benchmark counts changes to these lines, and a few are in the repositories too. */
const measured = new Set(packageDocs(Infinity, 1).flatMap(filledLines));
const lineOf = (text: string, { start }: Candidate): string =>
  text.slice(text.lastIndexOf('\n', start) + 1).split('\n', 1)[0]!;

/** What is announced there may be an example of a secret. */
const harmlessRows = (text: string): Row[] =>
  [...candidatesIn(text)]
    .filter((value) => !value.kind && !measured.has(lineOf(text, value)))
    .map(({ features }) => ({ features, isSecret: false }));

const rows = [
  ...Array.from({ length: FILLINGS }, () =>
    casesOf(training, random, surroundings).flatMap(rowsOf),
  ),
  [...documents('training'), ...notes('training')].flatMap(harmlessRows),
].flat();
const net = fit(rows);
writeFileSync(OUT, `${JSON.stringify(net)}\n`);
console.log(`Trained on ${rows.length} values, from ${training.length} phrasings among others.`);

const scoreOf = createScorer(net);
const heldOut = {
  phrasings: casesOf(validation, random),
  documents: documents('validation').map((text) => ({ text, secrets: [] })),
  notes: notes('validation').map((text) => ({ text, secrets: [] })),
};
for (const [name, cases] of Object.entries(heldOut)) {
  const values = cases.flatMap(({ text, secrets }) =>
    [...candidatesIn(text)].map((value) => ({
      value,
      line: lineOf(text, value),
      score: scoreOf(value),
      isSecret: secrets.some((secret) => overlaps(secret, value)),
    })),
  );
  const secrets = values.filter(({ isSecret }) => isSecret).length;
  console.log(`${name}: ${secrets} secrets among ${values.length} values`);
  for (const shift of [-1, 0, 1]) {
    const gates = {
      announced: GATES.announced + shift,
      named: GATES.named + shift,
      unnamed: GATES.unnamed + shift,
    };
    const wrong = values.filter((one) => passes(one.value, one.score, gates) !== one.isSecret);
    const missed = wrong.filter(({ isSecret }) => isSecret).length;
    console.log(`  ${JSON.stringify(gates)}: ${missed} missed, ${wrong.length - missed} destroyed`);
    if (shift === 0 && process.argv.includes('--errors'))
      for (const { value, score, line } of wrong)
        console.log(`    ${score.toFixed(1)} ${value.text} | ${line.slice(0, 200)}`);
  }
}
