/** npx tsx training/warnings/fit.ts [--nets] [--errors]: trains all that warnings learn. */
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import type { NetName } from '../../src/lib/features/warnings/learnt';
import { fit } from '../classifier/fit';
import { readLines } from '../classifier/lines';
import { gated, listErrors, ratesOf, rowsOf, SHAPES } from './gates';
import { fitNet } from './nets';
import { FOLDS, OUT, trialsFile } from './places';
import type { Trial } from './trials';

const HEADINGS = { size: 2_000, epochs: 30 };

const { values } = parseArgs({
  options: { nets: { type: 'boolean' }, errors: { type: 'boolean' } },
});
const folds = Array.from({ length: FOLDS + 1 }, (_, fold) => {
  const script = [...process.execArgv, 'training/warnings/fold.ts', String(fold)];
  if (!values.nets) execFileSync(process.execPath, script, { stdio: 'inherit' });
  return JSON.parse(readFileSync(trialsFile(fold), 'utf8')) as Trial[];
});
const [training, heldOut] = [folds.slice(0, FOLDS).flat(), folds[FOLDS]!];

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
